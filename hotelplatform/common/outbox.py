"""Lets an app describe what it owes to other servers, such as mail or webhooks."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable
from email.utils import parseaddr
from smtplib import SMTPRecipientsRefused

from django.core.mail import EmailMessage
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.encoding import punycode

logger = logging.getLogger(__name__)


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


def send_mail(message: EmailMessage, user_id: int, occasion: str = "") -> None:
    """Send a message to a user. It raises OSError if a later attempt may succeed.

    That includes any refusal of the message itself, since some servers give 550 for a full quota.
    `occasion` tells apart two messages of one day that may have the same words.
    """
    message.extra_headers["Message-ID"] = _message_id(message, occasion)
    try:
        message.send()
    except SMTPRecipientsRefused as error:
        if any(code < 500 for code, _ in error.recipients.values()):
            raise  # 4xx asks for a later attempt, as greylisting does.
        logger.warning("The mail server refuses the address of user %s", user_id)


def _message_id(message: EmailMessage, occasion: str) -> str:
    """Return the same id for the same mail on the same day.

    A crash between sending a mail and recording that repeats it. The id marks the repeat as a copy.
    """
    contents = repr((timezone.localdate(), occasion, message.to, message.subject, message.body))
    digest = salted_hmac(__name__, contents, algorithm="sha256").hexdigest()[:32]
    domain = parseaddr(message.from_email)[1].rpartition("@")[2]
    return f"<{digest}@{punycode(domain)}>"
