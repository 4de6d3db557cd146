"""Rebuilds the bundled model from a data folder."""
