"""Trains polarity models on an organisation's own reviews, among them those of Wen et al."""
