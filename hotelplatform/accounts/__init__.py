"""Manages organisations, their members and their API keys."""
