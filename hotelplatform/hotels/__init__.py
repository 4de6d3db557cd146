"""Manages hotels, the properties that reviews and offers belong to."""
