import json
import subprocess
import sys

import pytest
from django.core.management import call_command
from django.db import connection
from drf_spectacular.management.commands.spectacular import Command

from hotelplatform.events.models import Delivery
from hotelplatform.intake.models import Import
from hotelplatform.runs.models import Run
from listings.models import Listing
from listings.offers.claiming import claim_listing
from reviews.models import Alert, Review
from tests.figures import add_drop, days_ago

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_headers_conformance,response_schema_conformance"
)


def test_the_schema_is_valid_with_no_warning(tmp_path):
    path = tmp_path / "schema.json"
    call_command(Command(), validate=True, fail_on_warn=True, format="openapi-json", file=str(path))
    schema = json.loads(path.read_text())
    assert schema["openapi"] == "3.1.0"
    bodies = [
        path["requestBody"]["content"].get("application/json")
        for methods in schema["paths"].values()
        for path in methods.values()
        if "requestBody" in path
    ]
    assert len(bodies) > 10
    assert all(body["examples"] for body in bodies if body)


@pytest.fixture
def real_ids(org, api, market, run, drain, import_reviews):
    """So that most requests reach an object, and their replies are checked too."""
    hook = api.post("webhooks/", {"url": "https://example.com/"}).json()["id"]
    hotel = add_drop(org, "Inn", days_ago(200), days_ago(0))
    import_reviews(f"hotel,date,text\nInn,{days_ago(0)},We found bedbugs in the bed.\n,,Rejected\n")
    version = json.loads(run("train_offers", "--org=acme", "--market=Town"))["version"]
    claim_listing(hotel, market, "1")
    run("score")
    drain()
    return {
        "hotels": {"id": hotel.pk},
        "reviews": {"id": Review.objects.latest("pk").pk},
        "alerts": {"id": Alert.objects.latest("pk").pk},
        "markets": {"id": market.pk},
        "offers": {"id": Listing.objects.get(hotel=hotel).pk},
        "imports": {"id": Import.objects.latest("pk").pk},
        "runs": {"id": Run.objects.latest("pk").pk},
        "models": {"name": version},
        "webhooks": {"id": hook, "delivery": Delivery.objects.latest("pk").pk},
    }


@pytest.mark.skipif(
    connection.vendor != "postgresql", reason="slow, so only on the stricter database"
)
def test_fuzzing_finds_no_500_and_no_departure(
    transactional_db, live_server, api, real_ids, settings, tmp_path
):
    """No errand runs here, so nothing is sent to the webhook addresses that it makes up."""
    settings.API_RATE = 10**6
    config = "".join(
        f'[[operations]]\ninclude-path-regex = "^/api/v1/{prefix}/\\\\{{"\nparameters = {{ '
        + ", ".join(f'"path.{name}" = {json.dumps(value)}' for name, value in values.items())
        + " }\n"
        for prefix, values in real_ids.items()
    )
    (tmp_path / "schemathesis.toml").write_text(config)
    command = [
        *(f"{sys.prefix}/bin/schemathesis", "run", f"{live_server.url}/api/v1/schema/"),
        *("--header", f"Authorization: Bearer {api.key}", "--checks", CHECKS, "--seed=1"),
        *("--phases=examples,coverage,fuzzing", "--max-examples=15", "--generation-database=none"),
        *("--suppress-health-check=all", "--request-timeout=120"),
    ]
    for methods in ("--exclude-method=DELETE", "--include-method=DELETE"):
        result = subprocess.run([*command, methods], cwd=tmp_path, capture_output=True, text=True)
        print(result.stdout)
        assert result.returncode == 0, result.stdout + result.stderr
    assert not Review.objects.filter(hotel=real_ids["hotels"]["id"]).exists()
