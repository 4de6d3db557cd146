"""Serves the pages of a person, of an organisation, and of its members and keys."""
