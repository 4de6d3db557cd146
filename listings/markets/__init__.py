"""Imports a market's listings, and keeps its settings and boundaries."""
