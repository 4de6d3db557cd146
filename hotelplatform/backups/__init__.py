"""Backs up the database and its files, in a form that either database can restore."""
