"""The exception for failures that a user can understand and put right."""

from typing import Self

from mlcore.messages import Message


class UserError(Exception):
    """Reports an expected failure, in one line that tells the user the cause.

    It takes a template and its values, as `Message` does, or a finished message.
    """

    field = ""

    def __init__(self, template: str, /, **values: object) -> None:
        self.message = template if isinstance(template, Message) else Message(template, **values)
        super().__init__(self.message)

    def about(self, field: str) -> Self:
        """Name the input that is at fault, for callers that can point to it."""
        self.field = field
        return self
