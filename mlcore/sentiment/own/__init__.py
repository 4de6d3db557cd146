"""Polarity models trained on one's own reviews, among them the four of Wen et al."""
