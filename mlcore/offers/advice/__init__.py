"""Explains one offer's prediction, and tries changes to the offer."""
