"""Finds the places that a description names. Nothing here imports torch or rdflib."""
