import json
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from hotelplatform.hotels.models import Hotel
from hotelplatform.registry.models import ModelVersion
from hotelplatform.registry.services import activate, register
from hotelplatform.sample.market import sample_listings
from listings.models import Listing, Prediction

TOWN = ("--org=acme", "--market=Town")


def test_train_score_and_predict(market, run, lines, file, import_listings):
    [card] = lines("train_offers", *TOWN)
    assert card["metrics"]["visit"]["auc"] > 0.7
    assert lines("score", "--json")[0]["score_listings"] == 0

    rows = list(sample_listings(260))
    stored = [{"id": one["id"], **one["prediction"]} for one in lines("export_listings", *TOWN)]
    outcomes = dict.fromkeys(["number_of_reviews", "number_of_reviews_ltm", "review_scores_rating"])
    assert lines("predict_offers", file([row | outcomes for row in rows]), *TOWN) == stored

    cheap, dear = lines(
        "predict_offers", file([rows[0] | {"minimum_nights": n} for n in (1, 14)]), *TOWN
    )
    assert cheap["visit"] > dear["visit"]

    import_listings(
        [rows[0] | {"price": 5}, rows[1] | {"number_of_reviews": 99}, rows[2] | {"id": 999}]
    )
    assert lines("score", "--json")[0]["score_listings"] == 2


def test_from_upload_to_the_hotel_page(org, login, partner, drain):
    browser = login(org, "editor")

    def upload(rows):
        file = SimpleUploadedFile("town.jsonl", "\n".join(map(json.dumps, rows)).encode())
        browser.post("/markets/import/", {"organisation": "acme", "market": "Town", "file": file})

    def status():
        url = f"/api/v1/hotels/{Hotel.objects.get().pk}/positioning/"
        return partner(org).get(url).json()["offers"][0]["status"]

    rows = list(sample_listings(260))
    upload(rows)
    market = f"/markets/{Listing.objects.first().market_id}/"
    page = browser.post(market + "claim/", {"listing": "1", "hotel": "My flat"}).url
    assert status() == "no_model"
    assert "no model yet" in browser.get(page).text
    browser.post(market + "train/")
    drain()
    assert status() == "scored"
    upload([rows[0] | {"name": "<i>Renamed"}])
    assert status() == "pending"
    drain()
    assert "percentile of 260" in browser.get(page).text
    assert "&lt;i&gt;Renamed" in browser.get(market + "?q=renamed").text
    browser.post(f"/listings/{Listing.objects.get(external_id='1').pk}/release/")
    assert "No offer is tied" in browser.get(page).text


def test_standing_comes_from_the_active_version(org, import_listings, run, partner):
    import_listings("id,name\n" + "".join(f"{n},Flat\n" for n in range(1, 6)))
    run("claim_listing", "4", *TOWN, "--hotel=Inn")
    for scale in (0.2, 0.1):
        version = register(org, "offers", str(Listing.objects.first().market_id), b"", {})
        for listing in Listing.objects.all():
            chances = {"visit": int(listing.external_id) * scale, "rating": 0.3}
            Prediction.objects.create(
                organisation=org, listing=listing, model_version=version, **chances
            )
        activate(org, version)
    [offer] = (
        partner(org).get(f"/api/v1/hotels/{Hotel.objects.get().pk}/positioning/").json()["offers"]
    )
    assert offer["model_version"] == version.name
    assert offer["visit"] == pytest.approx(
        {"probability": 0.4, "percentile": 70, "market_median": 0.3, "market_listings": 5}
    )
    assert offer["rating"]["percentile"] == 50


def test_a_small_market_is_refused(import_listings, run, file):
    import_listings(list(sample_listings(50)))
    with pytest.raises(CommandError, match="Too few listings"):
        run("train_offers", *TOWN)
    assert not ModelVersion.objects.filter(task="offers").exists()
    with pytest.raises(CommandError, match="no model yet"):
        run("predict_offers", file("id,name\n1,Flat\n"), *TOWN)


def test_a_damaged_model_file_is_named(org, market, run, file):
    version = register(org, "offers", str(market.pk), b"whole", {})
    activate(org, version)
    Path(version.file.path).write_bytes(b"half")
    with pytest.raises(CommandError, match="damaged"):
        run("score")


def test_claiming_an_unknown_listing_creates_no_hotel(market, run):
    with pytest.raises(CommandError, match="no listing with the id"):
        run("claim_listing", "nope", *TOWN, "--hotel=Inn")
    assert not Hotel.objects.exists()
