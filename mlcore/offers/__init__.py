"""The visit and rating classifiers of a market."""
