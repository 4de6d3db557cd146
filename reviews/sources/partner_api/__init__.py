"""Lets partners send and fetch hotels and reviews through the API."""
