"""What all API views share: authentication and paging."""
