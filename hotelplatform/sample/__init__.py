"""The synthetic sample that the demo shows."""
