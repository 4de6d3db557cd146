"""Writes the documents that leave the app: monthly reports and exports."""
