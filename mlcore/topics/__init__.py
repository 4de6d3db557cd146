"""Finds topics and urgent matters by the words of one editable file. Nothing here imports torch."""
