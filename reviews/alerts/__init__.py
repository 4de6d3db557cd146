"""Raises alerts for urgent reviews and real drops, and mails them."""
