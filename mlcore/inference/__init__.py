"""Loads text encoders and runs them quickly, on a CPU or a GPU."""
