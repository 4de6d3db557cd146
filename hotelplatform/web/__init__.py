"""Holds what all pages share: forms, middleware, template tags and translation."""
