"""Small helpers that any app may use."""
