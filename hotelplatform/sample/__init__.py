"""Makes the synthetic sample that the demo shows."""
