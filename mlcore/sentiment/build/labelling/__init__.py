"""Draws sheets of real clauses for labellers, and stores and loads their answers."""
