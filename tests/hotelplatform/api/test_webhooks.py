"""These open no connection but to the test's own receiver, on loopback."""

import datetime as dt
import socket
import ssl
import subprocess
import threading
import time
from contextlib import suppress

import pytest
import standardwebhooks
from django.utils import timezone

from hotelplatform.accounts.models import ApiKey
from hotelplatform.events import feed, targets, webhooks
from hotelplatform.events.models import Delivery, Webhook
from hotelplatform.hotels.models import Hotel
from hotelplatform.runs.models import Call
from hotelplatform.runs.workers.network import network_tasks
from mlcore.errors import UserError
from tests.outboxes import empty_outbox


@pytest.fixture
def hook(api, receiver):
    return api.post("webhooks/", {"url": receiver.url}).json()


@pytest.fixture
def log(api, hook):
    return lambda: api.get(f"webhooks/{hook['id']}/deliveries/").json()["results"]


def happen(org):
    feed.emit(org, "run.finished", [{"run": 1}])


def deliver(*, later=False):
    if later:
        Delivery.objects.exclude(due_at=None).update(due_at=timezone.now())
        Webhook.objects.update(free_at=timezone.now())
    empty_outbox("webhooks")


@pytest.fixture
def resolves_to(monkeypatch):
    """Has the name hooks.test lead to given addresses, and fails any connection but to loopback."""
    lookup, connect = socket.getaddrinfo, socket.create_connection

    def only_loopback(address, *rest):
        assert address[0] == "127.0.0.1"
        return connect(address, *rest)

    def resolves_to(*addresses):
        def fake(host, port, *rest, **options):
            if host != "hooks.test":
                return lookup(host, port, flags=socket.AI_NUMERICHOST, type=socket.SOCK_STREAM)
            return [(0, 0, 0, "", (address, port)) for address in addresses]

        monkeypatch.setattr(socket, "getaddrinfo", fake)

    monkeypatch.setattr(socket, "create_connection", only_loopback)
    return resolves_to


def test_the_official_library_verifies_each_kind_of_delivery(api, inn, hook, receiver, drain, log):
    api.post("reviews/", {"hotel": inn, "text": "We found bedbugs in the bed."})
    drain()
    deliver(), deliver(later=True)
    verifier = standardwebhooks.Webhook(hook["secret"])
    events = [verifier.verify(body, headers) for _, headers, body in receiver.received]
    assert events == api.get("events/?after=1").json()["results"]
    assert [event["type"] for event in events] == ["reviews.scored", "alert.raised", "run.finished"]
    _, headers, body = receiver.received[0]
    with pytest.raises(standardwebhooks.WebhookVerificationError):
        verifier.verify(body + b" ", headers)
    assert [delivery["status"] for delivery in log()] == ["delivered"] * 3
    assert hook["secret"] not in api.get("webhooks/").text


def test_retries_keep_their_id_and_a_redirect_is_not_followed(org, api, hook, receiver, log):
    receiver.replies += [(503, {"Retry-After": "600"}), (307, {"Location": f"{receiver.url}/2"})]
    happen(org), happen(org)
    deliver(), deliver()
    assert len(receiver.received) == 1  # The webhook rests.
    assert Webhook.objects.get().free_at > timezone.now() + dt.timedelta(minutes=9)
    deliver(later=True), deliver(later=True)
    first = log()[0]
    assert [attempt["status"] for attempt in first["attempts"]] == [503, 307, 204]
    api.post(f"webhooks/{hook['id']}/deliveries/{first['id']}/replay/")
    deliver()
    assert {path for path, *_ in receiver.received} == {"/hook"}
    ids = [headers["webhook-id"] for _, headers, _ in receiver.received]
    assert (len(ids), ids.count(ids[0])) == (5, 4)


@pytest.mark.parametrize(("status", "attempts"), [(500, 10), (410, 1)])
def test_a_receiver_that_is_gone_is_given_up(org, api, hook, receiver, log, status, attempts):
    receiver.replies += [(status, {})] * attempts
    happen(org)
    for _ in range(12):
        deliver(later=True)
    assert (len(receiver.received), log()[0]["status"]) == (attempts, "failed")
    assert api.get(f"webhooks/{hook['id']}/").json()["enabled"] is False


def test_a_webhook_is_told_only_what_its_key_may_read(org, rival, client_for, receiver):
    own, other = (Hotel.objects.create(organisation=org, name=name).pk for name in "AB")
    client_for(org, hotels=[own]).post("webhooks/", {"url": receiver.url})
    client_for(rival).post("webhooks/", {"url": receiver.url})
    feed.emit(org, "reviews.scored", [{"hotel": own}, {"hotel": other}])
    feed.emit(org, "reviews.deleted", [{"hotel": own}])
    happen(org)
    assert Delivery.objects.get().event.hotel == own
    ApiKey.objects.update(revoked_at=timezone.now())
    deliver()
    assert receiver.connections == 0


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.0.0.1", "172.16.0.1", "192.168.1.1", "169.254.0.1"),
        *("100.64.0.1", "192.0.0.9", "224.0.0.1", "255.255.255.255", "::1", "::", "fe80::1%1"),
        *("fc00::1", "fec0::1", "ff02::1", "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1"),
        *("2002:a00:1::", "2001::1"),
    ],
)
def test_private_addresses_are_not_allowed(address):
    assert not targets.is_allowed(address)


def test_public_addresses_are():
    assert all(map(targets.is_allowed, ("11.1.1.1", "2600::1", "64:ff9b::b01:101")))


@pytest.mark.parametrize(
    "url",
    [
        *("http://localhost/", "http://[::1]/", "http://10.0.0.1/", "file:///a", "http://", "a"),
        *(
            "http://a@example.com/",
            "http://example.com:0",
            "http://a:b/",
            "http://a/\nb",
            "http://[/",
        ),
    ],
)
def test_a_bad_url_is_refused_at_once(api, url):
    assert api.post("webhooks/", {"url": url}).json()["errors"][0]["pointer"] == "/url"


@pytest.mark.parametrize("host", ["hooks.test", "127.1", "2130706433", "0x7f.0.0.1"])
def test_by_default_no_name_leads_to_loopback(org, api, receiver, resolves_to, settings, host):
    settings.WEBHOOK_NETWORKS = []
    resolves_to("127.0.0.1")
    assert (
        api.post("webhooks/", {"url": receiver.url.replace("127.0.0.1", host)}).status_code == 201
    )
    happen(org), deliver()
    assert Delivery.objects.get().attempts[0]["error"] == targets.PRIVATE
    assert receiver.connections == 0


def test_the_checked_address_is_the_one_connected_to(receiver, resolves_to):
    resolves_to("10.0.0.1", "127.0.0.1")
    url = f"http://hooks.test:{receiver.server_port}/钩?a=é&b=%20"
    assert targets.post(url, b"{}", {})[0] == 204
    [(path, headers, _)] = receiver.received
    assert (path, headers["Host"]) == (
        "/%E9%92%A9?a=%C3%A9&b=%20",
        f"hooks.test:{receiver.server_port}",
    )


def test_https_checks_the_certificate_against_the_name(
    receiver, resolves_to, tmp_path, monkeypatch
):
    pem = tmp_path / "both.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=hooks.test -days 1"
    names = ["-addext", "subjectAltName=DNS:hooks.test", "-keyout", pem, "-out", pem]
    subprocess.run([*request.split(), *names], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    accept = receiver.get_request
    receiver.get_request = lambda: (context.wrap_socket(accept()[0], server_side=True), ("", 0))
    resolves_to("127.0.0.1")
    url = f"https://hooks.test:{receiver.server_port}/"
    with pytest.raises(UserError, match="SSLCertVerificationError"):
        targets.post(url, b"{}", {})
    monkeypatch.setenv("SSL_CERT_FILE", str(pem))
    assert targets.post(url, b"{}", {})[0] == 204
    with pytest.raises(UserError, match="SSLCertVerificationError"):
        targets.post(url.replace("hooks.test", "127.0.0.1"), b"{}", {})


def test_a_receiver_that_drips_is_cut_off(receiver, monkeypatch):
    def drip(out):
        with suppress(OSError):
            while True:
                out.write(b"H")
                time.sleep(0.05)

    monkeypatch.setattr(targets, "TIMEOUT", 0.5)
    receiver.replies.append(drip)
    with pytest.raises(UserError, match="No reply"):
        targets.post(receiver.url, b"{}", {})


@pytest.mark.django_db(transaction=True)
def test_a_slow_receiver_delays_no_other_and_is_called_once(org, api, receiver):
    answered = threading.Event()
    receiver.replies.append(lambda out: answered.wait(30) and out.write(b"HTTP/1.1 204 \r\n\r\n"))
    for _ in range(2):
        api.post("webhooks/", {"url": receiver.url})
    happen(org)
    tasks = network_tasks()

    def serve_until_left(count):
        deadline = time.monotonic() + 20
        while Delivery.objects.exclude(due_at=None).count() > count or Call.objects.count() > count:
            assert time.monotonic() < deadline
            for task in tasks:
                task()
            time.sleep(0.05)

    serve_until_left(1)
    assert Call.objects.get().heartbeat
    answered.set()
    serve_until_left(0)
    assert len(receiver.received) == 2


def test_a_call_that_crashes_is_tried_again_after_a_delay(org, hook, receiver, monkeypatch):
    happen(org)
    with monkeypatch.context() as patch:
        patch.setattr(webhooks, "decrypt", None)
        deliver()
    deliver()
    assert not receiver.received
    Call.objects.update(due_at=timezone.now() - dt.timedelta(seconds=1))
    deliver()
    assert (len(receiver.received), Call.objects.count()) == (1, 0)
