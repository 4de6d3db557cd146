"""Gives all API views their keys, limits, strict input, errors, paging and safe retries."""
