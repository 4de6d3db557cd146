"""Finds the reviews that have no score, and runs the models over them."""
