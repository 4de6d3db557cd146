"""Lets an organisation follow topics of its own, which are found by their keywords."""
