"""Intervals, comparisons of two periods, and what complaints cost in rating."""
