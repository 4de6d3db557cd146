"""Decides which column gives each field, and reads rows as records."""
