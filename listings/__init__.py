"""Compares an organisation's own offers with the other listings of their market."""
