"""Walks every route. A new one fails here until it is listed."""

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from hotelplatform.accounts.models import ApiKey
from hotelplatform.hotels.models import Hotel
from listings.models import Listing
from reviews.models import Review

PUBLIC = {"login", "healthz"}
PERSONAL = {"logout", "password", "switch-organisation"}
# Each route's method, the model that its id names, and whether it changes anything.
PAGES = {
    "hotel-list": ("get", None, False),
    "hotel": ("get", "hotel", False),
    "run-list": ("get", None, False),
    "market-list": ("get", None, False),
    "market": ("get", "market", False),
    "upload-reviews": ("get", None, True),
    "upload-listings": ("get", None, True),
    "train-market": ("post", "market", True),
    "claim-listing": ("post", "market", True),
    "release-listing": ("post", "listing", True),
    "export-reviews": ("get", None, False),
    "export-hotel": ("get", "hotel", False),
    "export-market": ("get", "market", False),
    "import-list": ("get", None, False),
    "import": ("get", "import", False),
    "import-preview": ("post", "import", True),
    "resume-import": ("post", "import", True),
    "undo-import": ("post", "import", True),
    "rejected-rows": ("get", "import", False),
    "offer": ("get", "listing", False),
    "what-if": ("post", "listing", False),
    "comparables": ("post", "listing", True),
}
API = {
    "api:hotels": ("get", None, False),
    "api:hotel": ("get", "hotel", False),
    "api:sentiment": ("get", "hotel", False),
    "api:positioning": ("get", "hotel", False),
    "api:offers": ("post", "hotel", True),
    "api:offer": ("get", "listing", False),
    "api:what-if": ("post", "listing", False),
    "api:comparables": ("post", "listing", True),
    "api:imports": ("get", None, False),
    "api:import": ("get", "import", False),
    "api:undo-import": ("post", "import", True),
    "api:rejected-rows": ("get", "import", False),
    "api:reviews": ("get", None, False),
    "api:review": ("get", "review", False),
    "api:markets": ("get", None, False),
    "api:schema": ("get", None, False),
}


@pytest.fixture
def ids(import_reviews, import_listings):
    import_reviews("hotel,text\nSecret Inn,Secret words\n,Secret reject\n")
    import_listings("id,name\n7,Secret loft\n")
    review = Review.objects.get()
    Listing.objects.update(hotel=review.hotel)
    listing = Listing.objects.get()
    return {
        "hotel": review.hotel_id,
        "review": review.pk,
        "market": listing.market_id,
        "listing": listing.pk,
        "import": review.last_import_id,
    }


@pytest.fixture
def call(ids):
    def call(client, name):
        method, model, _ = (PAGES | API)[name]
        url = reverse(name, args=[ids[model]] if model else [])
        if name == "api:offers":
            return client.post(url, {"market": ids["market"], "listing": "7"}, "application/json")
        if name in API and method == "post":
            return client.post(url, {}, "application/json")
        return getattr(client, method)(
            url, {"listing": "7", "hotel": "Mine"} if method == "post" else {}
        )

    return call


def test_every_route_is_listed():
    def names(resolver, prefix=""):
        for pattern in resolver.url_patterns:
            if isinstance(pattern, URLResolver):
                yield from names(pattern, f"{pattern.namespace}:" if pattern.namespace else prefix)
            else:
                yield f"{prefix}{pattern.name}"

    assert set(names(get_resolver())) == PUBLIC | PERSONAL | PAGES.keys() | API.keys()


@pytest.mark.parametrize("name", PAGES)
def test_pages(name, call, org, rival, login, partner):
    method, model, edits = PAGES[name]
    for stranger in (Client(), partner(org)):
        assert call(stranger, name).url.startswith("/login/")
    outsider = call(login(rival), name)
    assert outsider.status_code == (404 if model else 200)
    shown = outsider.getvalue()
    assert b"Secret" not in shown
    assert b"Town" not in shown
    assert call(login(org, "viewer"), name).status_code == (403 if edits else 200)
    for role in ("editor", "owner"):
        assert call(login(org, role), name).status_code == (
            302 if method == "post" and edits else 200
        )


@pytest.mark.parametrize("name", API)
def test_api(name, call, org, rival, login, partner):
    _, model, edits = API[name]
    for stranger in (Client(), Client(headers={"Authorization": "Bearer hp_no"}), login(org)):
        assert call(stranger, name).status_code == 401
    outsider = call(partner(rival), name)
    assert outsider.status_code == (404 if model else 200)
    if not model and name != "api:schema":
        assert outsider.json()["results"] == []
    allowed = {"api:what-if": 400, "api:undo-import": 202}.get(name, 200)  # 400: it has no model.
    assert call(partner(org, can_write=False), name).status_code == (403 if edits else allowed)
    assert call(partner(org), name).status_code == allowed


def test_foreign_ids_in_filters_and_bodies(ids, rival, partner):
    api, own = partner(rival), Hotel.objects.create(organisation=rival, name="Own")
    review, claim = {"hotel": ids["hotel"], "text": "Hi"}, {"market": ids["market"], "listing": "7"}
    assert api.get("/api/v1/reviews/", {"hotel": ids["hotel"]}).status_code == 404
    assert api.post("/api/v1/reviews/", review, "application/json").status_code == 404
    assert (
        api.post(f"/api/v1/hotels/{own.pk}/offers/", claim, "application/json").status_code == 404
    )


@pytest.mark.parametrize("url", ["/api/v1/reviews/", "/api/v1/hotels/", "/api/v1/imports/"])
def test_a_read_only_key_cannot_post(org, partner, url):
    assert partner(org, can_write=False).post(url, {}, "application/json").status_code == 403


def test_a_key_is_stored_hashed_and_can_be_revoked(org, run):
    key = run("create_api_key", "--org=acme").strip()
    assert key[12:] not in str(ApiKey.objects.values().get())
    api = Client(headers={"Authorization": f"Bearer {key}"})
    assert api.get("/api/v1/hotels/").status_code == 200
    run("revoke_api_key", key[:12], "--org=acme")
    assert api.get("/api/v1/hotels/").status_code == 401


def test_a_member_logs_in_and_switches_among_their_organisations_only(ids, rival, run, client):
    password = run("add_member", "ana", "--org=rival", "--role=viewer").strip()
    assert client.post("/login/", {"username": "ana", "password": "wrong"}).status_code == 200
    assert client.post("/login/", {"username": "ana", "password": password}).url == "/"
    assert client.post("/organisation/", {"organisation": "acme"}).status_code == 404
    assert run("add_member", "ana", "--org=acme", "--role=viewer") == ""
    assert b"Secret Inn" not in client.get("/").content
    client.post("/organisation/", {"organisation": "acme"})
    assert b"Secret Inn" in client.get("/").content


def test_the_schema_is_valid(tmp_path):
    from django.core.management import call_command
    from drf_spectacular.management.commands.spectacular import Command

    call_command(Command(), validate=True, fail_on_warn=True, file=str(tmp_path / "schema.yml"))
    assert "/api/v1/hotels/{id}/positioning/" in (tmp_path / "schema.yml").read_text()
