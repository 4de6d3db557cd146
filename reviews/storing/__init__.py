"""Stores, matches, merges and erases reviews. Every review comes in and goes out here."""
