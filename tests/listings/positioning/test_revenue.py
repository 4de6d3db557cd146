"""Checks price, demand, revenue and priorities, from forecasts that are stored directly."""

import pytest
from django.core.management import CommandError

from hotelplatform.registry.services import activate, register
from hotelplatform.sample.market import sample_listings
from listings.models import Listing, Market, MarketReview, Prediction
from listings.positioning import comparables
from tests.figures import add

TOWN = ("--org=acme", "--market=Town")
CARD = {"no_better_than_chance": [], "metrics": {"price": {}}}
FORECAST = {
    "visit": 0.8,
    "rating": 0.5,
    "price": {"low": 80, "typical": 100, "high": 130},
    "reviews_per_year": {"low": 5, "typical": 15, "high": 60},
    "rating_classes": [
        {"low": 1, "high": 4.5, "probability": 0.1},
        {"low": 4.5, "high": 4.8, "probability": 0.4},
        {"low": 4.8, "high": 5, "probability": 0.5},
    ],
    "advice": {"drivers": {}, "suggestions": []},
}


def flat(number, **changes):
    return {
        **{"id": number, "host_id": number, "name": "Flat", "room_type": "Entire home/apt"},
        **{"accommodates": 4, "price": 100, "minimum_nights": 2, "amenities": ["Wifi"]},
        **{"latitude": 50 + number / 1000, "longitude": 0, "review_scores_rating": 4.8},
        **{"number_of_reviews": 50, "number_of_reviews_ltm": 20},
    } | changes


@pytest.fixture
def placed(org, import_listings, run, partner):
    """Claim a flat among 12 others, and return a function that reads it from the API."""

    def placed(own=(), others=(), forecast=(), card=CARD):
        import_listings([flat(0, **dict(own))] + [flat(n, **dict(others)) for n in range(1, 13)])
        run("claim_listing", "0", *TOWN, "--hotel=Inn")
        offer = Listing.objects.get(external_id="0")
        version = register(org, "offers", str(offer.market_id), b"", card)
        stored = FORECAST | dict(forecast)
        Prediction.objects.create(organisation=org, listing=offer, model_version=version, **stored)
        activate(org, "offers", version, [version.scope])
        api = partner(org)
        return lambda: api.get(f"/api/v1/offers/{offer.pk}/").json()

    return placed


def kinds(offer):
    return [priority["kind"] for priority in offer["priorities"]]


def test_reviews_become_nights_and_revenue_by_the_markets_assumptions(org, placed, login, partner):
    read = placed({"price": 120, "number_of_reviews_ltm": 10})
    offer = read()
    assert (offer["market_price"], offer["price_position"]) == (FORECAST["price"], "within")
    assert offer["actual_demand"] == pytest.approx(
        {"reviews": 10, "nights": 60, "occupancy": 60 / 365, "revenue": 7200}
    )
    assert offer["expected_demand"]["revenue"] == pytest.approx(
        {"low": 3600, "typical": 10_800, "high": 0.7 * 365 * 120}
    )
    assert (offer["actual_rating"], offer["rating_classes"]) == (4.8, FORECAST["rating_classes"])
    assert offer["rating"]["condition"] == "Among listings with 3 or more reviews."
    browser, page = login(org, "editor"), f"/offers/{offer['id']}/"
    shown = browser.get(page).text
    for words in ("Nothing stands out", "ask 80 to 130", "7,200", "reviewed at least once"):
        assert words in shown

    market = f"/markets/{offer['market']['id']}/"
    form = {"review_rate": 25, "nights_per_stay": 4, "max_occupancy": 90, "next": page}
    assert browser.post(market + "assumptions/", form).url == page
    assert read()["actual_demand"]["nights"] == 160
    refused = browser.post(market + "assumptions/", form | {"review_rate": 0}, follow=True)
    assert "must be above 0%" in refused.text
    api, address = partner(org), f"/api/v1{market}assumptions/"
    for bad in ({"max_occupancy": 70}, {"nights_per_stay": None}, {"rate": 1}):
        assert api.patch(address, bad, "application/json").status_code == 400
    changed = api.patch(address, {"nights_per_stay": 2}, "application/json").json()
    assert changed == {"review_rate": 0.25, "nights_per_stay": 2, "max_occupancy": 0.9}
    assert read()["actual_demand"]["nights"] == 80


def test_a_market_is_summed_up_by_its_active_listings(org, import_listings, lines, login, partner):
    rows = [flat(n, price=100 * n, number_of_reviews_ltm=10 * n) for n in (1, 2, 3)]
    import_listings([*rows, flat(4, price=9000, number_of_reviews_ltm=0)])
    address = f"/markets/{Market.objects.get().pk}/"
    answer = "asks 200 a night, fills about 33% of its nights, and takes about 24,000 a year"
    assert answer in login(org).get(address).text
    figures = partner(org).get(f"/api/v1{address}").json()["figures"]
    assert (figures["listings"], figures["active"], round(figures["revenue"])) == (4, 3, 24_000)

    import_listings([rows[1] | {"number_of_reviews_ltm": 15}])
    assert lines("market_figures", *TOWN)[0]["revenue"] == pytest.approx(18_000)
    assert lines("market_figures", *TOWN, "--review-rate=1")[0]["revenue"] == pytest.approx(9000)
    with pytest.raises(CommandError, match="must be above 0%"):
        lines("market_figures", *TOWN, "--max-occupancy=nan")


@pytest.mark.parametrize(
    ("own", "others", "expected"),
    [
        ({"price": 290}, {}, ["price"]),
        ({"price": 290}, {"price": 300}, []),
        ({"price": 40}, {}, ["price"]),
        ({"price": 40, "review_scores_rating": 3.6}, {}, ["rating"]),
        ({"review_scores_rating": 4.7}, {}, []),
        ({"review_scores_rating": 4.4}, {"review_scores_rating": 4.4}, ["rating"]),
        ({"number_of_reviews_ltm": 2}, {}, ["demand"]),
        ({"number_of_reviews_ltm": 2, "number_of_reviews": 2}, {}, []),
        ({"number_of_reviews_ltm": 0, "minimum_nights": 7}, {}, ["demand", "minimum_nights"]),
        ({"number_of_reviews_ltm": 30, "minimum_nights": 7}, {}, []),
        ({"number_of_reviews_ltm": 9}, {"amenities": ["Wifi", "Hair dryer"]}, ["amenities"]),
        ({"number_of_reviews_ltm": 9}, {"amenities": ["Wifi", "Pool", "Hangers"]}, []),
        ({"number_of_reviews_ltm": 9, "minimum_nights": 92}, {}, []),
        ({"number_of_reviews_ltm": 30}, {"amenities": ["Wifi", "Hair dryer"]}, []),
    ],
)
def test_what_comes_first(placed, own, others, expected):
    assert kinds(placed(own, others)()) == expected


def test_a_badly_rated_offer_hears_of_its_rating_and_its_guests(org, placed, login):
    sound = {"kind": "amenities", "text": "Add: Sound system", "visit": None, "rating": None}
    read = placed(
        {"review_scores_rating": 3.58, "price": 135, "number_of_reviews_ltm": 9},
        {"amenities": ["Wifi", "Sound system"]},
        {"advice": {"drivers": {}, "suggestions": [sound]}},
    )
    assert kinds(read()) == ["rating", "price"]
    add(org, "Inn", 9, "2020-01-01", problems=["wifi"], listing="0")
    for problem, count in {"room_dirty": 5, "smell": 3, "bed": 2}.items():
        add(org, "Inn", count, problems=[problem], listing="0")
    offer = read()
    rating, dirt, smell = offer["priorities"]
    assert rating["title"] == "Its rating of 3.58 is low for this market"
    assert (dirt["problem"], smell["problem"]) == ("room_dirty", "smell")
    assert dirt["evidence"] == ["5 of its 10 latest reviews say so."]
    assert dirt["quotes"][0]["text"] == "Trouble with room_dirty."
    page = login(org).get(f"/offers/{offer['id']}/").text
    assert "Guests complain: Dirty room" in page and "Sound system" not in page


def test_the_markets_reviews_of_an_offer_go_before_its_hotels(org, placed, login):
    read = placed()
    add(org, "Inn", 9, problems=["wifi"])
    assert read()["priorities"][0]["evidence"] == ["9 of its hotel’s 9 latest reviews say so."]
    market = Market.objects.get()
    for number, confidence in enumerate((0.6, 0.9, 0.7, None)):
        clause = {"problem": "smell", "start": 0, "end": 8, "confidence": confidence}
        found = {"language": "en", "wording": str(number), "problems": [clause] * bool(confidence)}
        values = {"listing": "0", "date": "2024-06-01", "text": f"Stinks {number}.", **found}
        MarketReview.objects.create(organisation=org, market=market, **values)
    [smell] = read()["priorities"]
    assert smell["evidence"] == ["3 of its 4 latest reviews say so."]
    assert (smell["quotes"][0]["text"], smell["quotes"][0]["review"]) == ("Stinks 1", None)
    assert "Stinks 1" in login(org).get(f"/offers/{read()['id']}/").text


def test_no_worth_is_given_to_a_trifle_or_to_a_title_that_the_host_never_wrote(placed):
    names = ("Size", "Title", "Has: First aid kit", "Has: Hot tub")
    worths = [{"factor": name, "amount": 9, "share": 0.1} for name in names]
    advice = FORECAST["advice"] | {"price_worths": worths}
    offer = placed({"name": "Home in Rye · 4 bedrooms · 5 beds"}, forecast={"advice": advice})()
    assert offer["advice"]["price_worths"] == [worths[0], worths[3]]


def test_a_model_from_0_4_still_shows_and_asks_to_be_trained(org, placed, login):
    cheaper = {"kind": "price", "text": "Take 10% off", "visit": None, "rating": None}
    old = dict.fromkeys(("price", "reviews_per_year", "rating_classes"))
    old["advice"] = {"drivers": {}, "suggestions": [cheaper]}
    offer = placed({"price": 290}, forecast=old, card=CARD | {"metrics": {"visit": {}}})()
    assert (offer["needs_training"], offer["market_price"]) == (True, None)
    assert (offer["visit"]["probability"], offer["advice"]["suggestions"]) == (0.8, [])
    assert offer["priorities"][0]["evidence"] == ["Its 12 comparables typically ask 100."]
    market = f"/markets/{offer['market']['id']}/"
    for page in (f"/offers/{offer['id']}/", market, market + "model/"):
        assert "Training it again adds price and demand" in login(org).get(page).text


def test_positioning_is_paged_on_request(org, import_listings, run, partner):
    import_listings([flat(n) for n in range(3)])
    for number in "012":
        run("claim_listing", number, *TOWN, "--hotel=Inn")
    api, address = partner(org), f"/api/v1/hotels/{Listing.objects.first().hotel_id}/positioning/"
    whole = api.get(address).json()
    assert ([offer["listing"] for offer in whole["offers"]], whole["next"]) == (list("012"), None)
    first = api.get(address + "?limit=2").json()
    second = api.get(first["next"]).json()
    assert (first["results"] + second["results"], second["next"]) == (whole["offers"], None)


def test_comparables_are_the_nearest_however_many_lie_around(placed, monkeypatch):
    monkeypatch.setattr(comparables, "CANDIDATES", 8)
    monkeypatch.setattr(comparables, "ENOUGH_HOSTS", 8)
    assert [other["listing"] for other in placed()()["comparables"]] == list("12345678")


def test_a_small_market_answers_an_odd_offer(org, import_listings, run, drain, login, partner):
    import_listings(list(sample_listings(150)))
    run("train_offers", *TOWN)
    browser, api, market = login(org, "editor"), partner(org), Market.objects.get().pk
    given = {"name": "Rose room", "room_type": "Double room", "accommodates": 2, "price": 60}
    page = browser.post(f"/markets/{market}/offers/new/", given | {"hotel": "Inn"}).url
    drain()
    offer = api.get(f"/api/v1{page}").json()
    assert (offer["status"], len(offer["comparables"])) == ("scored", 12)
    assert offer["market_price"]["low"] < 60 < offer["market_price"]["high"]
    assert "was read as &#x27;Private room&#x27;" in browser.get(page).text
    predicted = api.post(f"/api/v1/markets/{market}/predict/", given, "application/json").json()
    assert predicted["price"] == pytest.approx(offer["market_price"], rel=0.05)
    assert predicted["expected_demand"]["revenue"]["high"] > 0

    effect = api.post(f"/api/v1{page}what-if/", {"price": 140}, "application/json").json()
    assert effect["price"]["change"] == 0
    assert effect["reviews_per_year"]["before"] == pytest.approx(
        offer["expected_demand"]["reviews"]["typical"], abs=0.2
    )
    assert effect["notes"][0].startswith("This price is above the market's range.")


@pytest.mark.parametrize(("high", "is_shown"), [(50, True), (404, False)])
def test_a_range_of_demand_that_is_too_wide_gives_no_figure(org, placed, login, high, is_shown):
    offer = placed(forecast={"reviews_per_year": {"low": 1, "typical": 15, "high": high}})()
    assert offer["expected_demand"]["reviews"]["high"] == high
    page = login(org).get(f"/offers/{offer['id']}/").text
    assert ("Expected of such an offer" in page) == is_shown
    assert (f"they get from 1 to {high} reviews" in page) != is_shown
    assert ("25% expected" in login(org).get(f"/markets/{offer['market']['id']}/").text) == is_shown


def test_an_amenity_that_all_better_comparables_list_is_said_so(placed):
    offer = placed({"number_of_reviews_ltm": 9}, {"amenities": ["Wifi", "Hair dryer"]})()
    assert "All 12 with more reviews do." in str(offer["priorities"])
