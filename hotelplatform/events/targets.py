"""POSTs to an address that a partner chose, but never into a private network.

The name is resolved once, and the socket connects to the very address that was checked. There is
no proxy and no redirect that could lead elsewhere.
"""

import http.client
import ipaddress
import socket
import ssl
import threading
from contextlib import closing, suppress
from urllib.parse import SplitResult, quote, urlsplit

from django.conf import settings

from mlcore.errors import UserError
from mlcore.messages import Message

TIMEOUT = 15  # Seconds, for a whole attempt.
PORTS = {"http": 80, "https": 443}
PUBLIC_IPV6 = ipaddress.ip_network("2000::/3")
NAT64 = ipaddress.ip_network("64:ff9b::/96")
# Not private by Python's reckoning, yet not the internet: protocol assignments, 6to4, Azure's host.
INTERNAL = [ipaddress.ip_network(block) for block in ("192.0.0.0/24", "2002::/16", "168.63.129.16")]
PRIVATE = Message("Its address is in a private network, which this server does not allow.")


def is_allowed(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address) and (ip.ipv4_mapped or ip in NAT64):
        ip = ipaddress.IPv4Address(ip.packed[-4:])
    if any(ip in network for network in settings.WEBHOOK_NETWORKS):
        return True
    is_special = ip.is_multicast or any(ip in network for network in INTERNAL)
    return ip.is_global and not is_special and (ip.version == 4 or ip in PUBLIC_IPV6)


def check_url(url: str) -> None:
    """Refuse a URL that is plainly bad. `post` checks the address that its name leads to."""
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna").decode()
        is_plain = url.isprintable() and " " not in url and "@" not in parts.netloc
        if not (parts.scheme in PORTS and host and parts.port != 0 and is_plain):
            raise ValueError(url)
    except ValueError:
        raise UserError("Give an http or https URL, with no user name.").about("url") from None
    with suppress(ValueError):
        if not is_allowed("127.0.0.1" if host.rstrip(".") == "localhost" else host):
            raise UserError(PRIVATE).about("url")


def post(url: str, body: bytes, headers: dict[str, str]) -> tuple[int, str]:
    """Return the reply's status and Retry-After, or raise UserError if there is no reply."""
    parts = urlsplit(url)
    target = quote(parts.path or "/", "/%:@!$&'()*+,;=~")
    target += f"?{quote(parts.query, '/%:@!$&()*+,;=?~[]')}" if parts.query else ""
    try:
        with _connect(parts) as plain, plain.dup() as handle:
            # A timeout on each read would let a receiver that drips bytes hold the thread.
            deadline = threading.Timer(TIMEOUT, _hang_up, [handle])
            deadline.daemon = True
            deadline.start()
            try:
                with closing(_connection(parts, plain)) as connection:
                    connection.request("POST", target, body, headers)
                    with connection.getresponse() as response:
                        return response.status, response.getheader("Retry-After", "")
            finally:
                deadline.cancel()
    except (OSError, ValueError, http.client.HTTPException) as error:
        # Only the kind, since the text could repeat what a server that is no receiver sent.
        raise UserError("No reply: {name}.", name=type(error).__name__) from error


def _connect(parts: SplitResult) -> socket.socket:
    port = parts.port or PORTS[parts.scheme]
    found = socket.getaddrinfo(parts.hostname, port, type=socket.SOCK_STREAM)
    addresses = [str(address[0]) for *_, address in found]
    if not (allowed := list(filter(is_allowed, addresses))):
        raise UserError(PRIVATE)
    for address in allowed[:-1][:2]:
        with suppress(OSError):
            return socket.create_connection((address, port), TIMEOUT)
    return socket.create_connection((allowed[-1], port), TIMEOUT)


def _connection(parts: SplitResult, plain: socket.socket) -> http.client.HTTPConnection:
    connection = http.client.HTTPConnection(parts.hostname or "", parts.port or PORTS[parts.scheme])
    connection.default_port, connection.auto_open, connection.sock = PORTS[parts.scheme], 0, plain
    if parts.scheme == "https":
        context = ssl.create_default_context()
        connection.sock = context.wrap_socket(plain, server_hostname=parts.hostname)
    return connection


def _hang_up(connected: socket.socket) -> None:
    with suppress(OSError):
        connected.shutdown(socket.SHUT_RDWR)
