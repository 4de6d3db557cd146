"""Trains an organisation's own sentiment models."""
