"""Reads the polarity of reviews, and what each of their clauses says."""
