"""Reads the value of a single cell, such as a date, an amount or a rating."""
