"""Raises alerts for urgent reviews, real drops and growing problems, and mails them."""
