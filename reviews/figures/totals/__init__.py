"""Adds up the reviews of many hotels in any period, without reading the reviews."""
