"""A market as an RDF graph, and the SPARQL queries that draw features from it."""
