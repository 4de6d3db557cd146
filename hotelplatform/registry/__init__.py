"""Trained model versions, and which one is active."""
