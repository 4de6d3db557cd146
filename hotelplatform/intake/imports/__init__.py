"""Stores a file's records, keeps the tally, and undoes an import."""
