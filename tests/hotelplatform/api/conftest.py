import ipaddress

import pytest
from django.test import Client

from hotelplatform.accounts.keys import create_api_key
from tests.receiver import Receiver


class Api(Client):
    """Takes paths under /api/v1/, and sends JSON."""

    def generic(self, method, path, *arguments, **options):
        path = path if path.startswith(("/", "http")) else f"/api/v1/{path}"
        return super().generic(method, path, *arguments, **options)

    def post(self, path, data=None, content_type="application/json", once=None, **options):
        headers = {"Idempotency-Key": once} if once is not None else {}
        return super().post(path, data, content_type, headers=headers, **options)

    def patch(self, path, data):
        return super().patch(path, data, "application/json")


@pytest.fixture
def client_for():
    def client_for(organisation, **options):
        key = create_api_key(organisation, **options) if organisation else None
        client = Api(headers={"Authorization": f"Bearer {key}"} if key else {})
        client.key = key
        return client

    return client_for


@pytest.fixture
def api(org, client_for):
    return client_for(org)


@pytest.fixture
def inn(api):
    return api.post("hotels/", {"name": "Inn", "external_id": "H1"}).json()["id"]


@pytest.fixture
def receiver(settings):
    settings.WEBHOOK_NETWORKS = [ipaddress.ip_network("127.0.0.1")]
    with Receiver() as server:
        yield server
