"""The API through which partners send and fetch hotels and reviews."""
