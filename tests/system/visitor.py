"""A person and a partner, who use a running installation through HTTP alone."""

import base64
import re
import time
import urllib.parse
import urllib.request

import standardwebhooks
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP

from tests.drills.servers import until
from tests.receiver import Receiver


def totp_code(secret):
    return TOTP(base64.b32decode(secret), 6, SHA1(), 30).generate(time.time()).decode()


class Visitor:
    def __init__(self, installation):
        self.address = installation.address
        self.browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor())

    def open(self, path, form=None):
        """Return the page, and keep its `path` after any redirects."""
        data = form and urllib.parse.urlencode(form).encode()
        with self.browser.open(urllib.parse.urljoin(self.address, path), data, 60) as response:
            self.path, self.page = (
                urllib.parse.urlsplit(response.url).path,
                response.read().decode(),
            )
        return self.page

    def submit(self, **form):
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.page)[1]
        return self.open(self.path, form | {"csrfmiddlewaretoken": token})

    def log_in(self, name, password, code=None):
        self.open("/login/")
        self.submit(login=name, password=password)
        if code:
            assert self.path == "/two-factor/authenticate/"
            self.submit(code=code)
        return self.path == "/"


def verified_delivery(installation, key, secret):
    """Point the key's webhook at a receiver, delete a review, and return the signed event."""
    [webhook] = installation.api(key, "webhooks/")["results"]
    review = installation.api(key, "reviews/")["results"][0]
    with Receiver() as receiver:
        installation.api(key, f"webhooks/{webhook['id']}/", {"url": receiver.url}, "PATCH")
        installation.api(key, f"reviews/{review['id']}/", method="DELETE")
        installation.start("beat" if installation.env["REDIS_URL"] else "worker")
        _, headers, body = until(lambda: receiver.received, 120)[0]
    return standardwebhooks.Webhook(secret).verify(body, headers)
