"""Takes in reviews from files and from partners."""
