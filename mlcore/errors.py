from typing import Self


class UserError(Exception):
    """An expected failure. Its message is one line that tells the user the cause."""

    field = ""

    def about(self, field: str) -> Self:
        """Names the input that is at fault, for callers that can point to it."""
        self.field = field
        return self
