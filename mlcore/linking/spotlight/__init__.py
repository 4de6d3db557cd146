"""Links entities through a DBpedia Spotlight server."""
