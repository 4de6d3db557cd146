"""Tells partners what has happened, through a feed of events and through webhooks."""
