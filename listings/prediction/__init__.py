"""Trains each market's model, and runs it over the listings."""
