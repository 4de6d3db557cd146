"""Reads reviews with their scores, and applies people's corrections."""
