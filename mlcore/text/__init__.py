"""Cleans and cuts the text of reviews. Nothing here imports torch."""
