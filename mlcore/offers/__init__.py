"""Predicts two things of an offer: a review within a year ("visit"), and a high rating.

An offer goes through described.py, features.py and ensemble/. Start at training.py, which makes a
model, or at predictor.py, which runs one.
"""
