"""Writes records out as CSV, XLSX or JSON Lines."""
