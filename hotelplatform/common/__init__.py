"""Holds small helpers that any app may use. They know no app."""
