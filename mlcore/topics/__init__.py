"""Finds topics by keywords, with no model. Nothing here imports torch."""
