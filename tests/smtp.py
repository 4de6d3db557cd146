"""A real SMTP server on loopback. Import the fixture `smtp` into a test's module to use it."""

import asyncio
import threading
from email import message_from_bytes, policy

import pytest
from aiosmtpd.smtp import SMTP


class Mailbox:
    """Holds the `messages` that arrived. Each code in `refusals` refuses one recipient, and
    each in `content_refusals` one message.
    """

    def __init__(self):
        self.messages, self.refusals, self.content_refusals = [], [], []

    def take(self):
        """Return the messages since the last call, each as (recipient, subject, body)."""
        taken, self.messages = self.messages, []
        return [(mail["To"], mail["Subject"], mail.get_body().get_content()) for mail in taken]

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.refusals:
            return f"{self.refusals.pop()} Refused"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.content_refusals:
            return f"{self.content_refusals.pop()} Refused"
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@pytest.fixture
def smtp(settings):
    mailbox, loop = Mailbox(), asyncio.new_event_loop()
    server = loop.run_until_complete(
        loop.create_server(lambda: SMTP(mailbox, hostname="localhost", loop=loop), "127.0.0.1", 0)
    )
    settings.SENDS_MAIL, settings.DEFAULT_FROM_EMAIL = True, "platform@example.com"
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = server.sockets[0].getsockname()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    yield mailbox
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    server.close()
    loop.run_until_complete(asyncio.sleep(0))
    loop.close()
