class UserError(Exception):
    """An expected failure. Its message is one line that tells the user the cause."""
