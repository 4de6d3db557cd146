"""Lets an app describe what it owes to other servers, such as mail or webhooks."""

from abc import ABC, abstractmethod
from collections.abc import Iterable


class Outbox(ABC):
    """Holds network work that users do not follow as a run. Register it in `OUTBOXES`.

    The queue leases each receiver to one thread at a time, so a slow receiver delays no other.
    """

    @abstractmethod
    def due_receivers(self) -> Iterable[int]:
        """Return the ids of the receivers that are owed something now."""

    @abstractmethod
    def send(self, receiver: int) -> None:
        """Send what is due to the receiver, if anything still is. An error brings a later retry."""
