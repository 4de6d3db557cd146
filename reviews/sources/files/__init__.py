"""Reads reviews from the files that hotels export."""
