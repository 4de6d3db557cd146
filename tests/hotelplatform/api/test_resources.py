import pytest

from hotelplatform.hotels.models import Hotel
from listings.models import Listing
from reviews.models import Review, Score
from tests import tiny
from tests.figures import add, add_drop


def outcomes(api, *reviews):
    results = api.post("reviews/batch/", {"reviews": reviews}).json()["results"]
    return [result["outcome"] for result in results], results


def test_a_hotel_goes_by_the_partners_own_id(org, api):
    imported = Hotel.objects.create(organisation=org, name="Inn")
    assert api.post("hotels/", {"name": " Inn", "external_id": 7}).json()["id"] == imported.pk
    renamed = api.post("hotels/", {"name": "Lodge", "external_id": "7"})
    assert (renamed.status_code, renamed.json()["id"]) == (200, imported.pk)
    assert api.post("hotels/", {"name": "Lodge"}).json()["external_id"] == "7"
    [error] = api.post("hotels/", {"name": "Lodge", "external_id": "8"}).json()["errors"]
    assert error["pointer"] == "/name"
    assert [hotel["name"] for hotel in api.get("hotels/?external_id=7").json()["results"]] == [
        "Lodge"
    ]
    assert api.patch(f"hotels/{imported.pk}/", {"external_id": None}).json()["external_id"] is None


def test_a_batch_has_a_result_for_each_item_in_order(api, inn):
    one = {"hotel_external_id": "H1", "external_id": "9007199254740993"}
    found, results = outcomes(
        api,
        one | {"reply": "It is not there yet"},
        one | {"text": "First"},
        {"hotel": inn, "rating": 9, "scale": 5},
        None,
        one | {"text": "Second"},
        one | {"text": "Second"},
        one | {"text": None},
        one | {"reply": "Thanks"},
    )
    assert (
        " ".join(found) == "rejected created rejected rejected updated unchanged rejected updated"
    )
    pointers = [result["error"]["errors"][0]["pointer"] for result in results if result["error"]]
    assert pointers == ["/reviews/0/text", "/reviews/2/rating", "/reviews/3", "/reviews/6/text"]
    stored = api.get(f"reviews/{results[1]['id']}/").json()
    assert (stored["text"], stored["reply"]) == ("Second", "Thanks")
    assert stored["external_id"] == one["external_id"]


def test_alike_reviews_with_no_id_are_all_kept_and_import_back(api, inn, run, import_reviews):
    alike = {"hotel": inn, "rating": 5, "scale": 5}
    for count in (3, 40, 1):
        assert outcomes(api, *[alike] * count)[0] == ["created"] * count
    assert import_reviews(run("export_reviews", "--org=acme"))["unchanged"] == 44


def test_paging_is_stable_while_rows_come_and_go(api, inn):
    def push(count):
        return [result["id"] for result in outcomes(api, *[{"hotel": inn, "text": "A"}] * count)[1]]

    pushed, seen, following = push(5), [], "reviews/?limit=2"
    while following:
        page = api.get(following).json()
        seen, following = seen + [item["id"] for item in page["results"]], page["next"]
        if len(seen) == 2:
            api.delete(f"reviews/{seen[0]}/")
            pushed += push(3)
    assert seen == pushed


def test_filters(org, api, inn):
    [noisy] = add(org, "Inn", 1, "2024-02-01", positive=False, says=["-comfort/noise"], source="B")
    [bugs] = add(org, "Inn", language="zh", text="有蟑螂", urgent="pests", external_id="x")
    waiting, bare = outcomes(
        api, {"hotel": inn, "text": "A"}, {"hotel": inn, "rating": 1, "scale": 5}
    )[1]
    for query, pk in {
        "end=2024-02-01": noisy.pk,
        "source=B&hotel_external_id=H1": noisy.pk,
        "aspect=comfort&topic=noise&polarity=negative": noisy.pk,
        "sentiment=complaining": noisy.pk,
        "sentiment=urgent": bugs.pk,
        "q=蟑螂": bugs.pk,
        "language=zh&external_id=x": bugs.pk,
        "status=pending": waiting["id"],
        "status=no_text": bare["id"],
        f"ids=0,{bugs.pk}": bugs.pk,
    }.items():
        assert [review["id"] for review in api.get(f"reviews/?{query}").json()["results"]] == [
            pk
        ], query


def test_a_hotels_figures_name_their_model_and_time(org, api):
    hotel = add_drop(org, "Inn", "2024-01-15", "2024-06-15")
    found = {
        name: api.get(f"hotels/{hotel.pk}/{name}/").json()
        for name in ("sentiment", "aspects", "trend", "comparison")
    }
    newest = Score.objects.latest("created_at")
    for item in found.values():
        assert item["model_version"] == newest.model_version.name
        assert item["scored_at"] == newest.created_at.isoformat().replace("+00:00", "Z")
    assert [month["positive_share"] for month in found["trend"]["months"]] == [0.95, 0.6]
    assert found["aspects"]["aspects"][0]["topics"][0]["complaints"]["hits"] == 20
    assert found["aspects"]["fix_first"][0]["cost"]["value"] == pytest.approx(4 * 20 / 150)
    comparison = found["comparison"]
    assert (comparison["change"]["verdict"], comparison["after"]["start"]) == ("real", "2024-04-01")
    assert comparison["quotes"]["cleanliness"][0]["text"] == "Bad dirt."
    assert (
        api.get(f"hotels/{hotel.pk}/sentiment/?start=2024-02-01").json()["overall"]["scored"] == 50
    )
    assert api.get(f"hotels/{hotel.pk}/comparison/?start=2024-02-01").status_code == 400


@pytest.mark.parametrize(
    ("unit", "encoding", "width"),
    [("code_points", "utf-32-le", 4), ("utf16", "utf-16-le", 2), ("utf8", "utf-8", 1)],
)
def test_analysis_is_in_order_with_offsets_in_the_stated_unit(api, unit, encoding, width):
    texts = ["  😀 Hello.\r\nWe found bedbugs in the bed.", " ", "早餐不错。卫生间里有蟑螂"]
    found = api.post("analyze/", {"texts": texts, "offset_unit": unit}).json()
    assert found["offset_unit"] == unit
    assert [(item["status"], item["language"]) for item in found["results"]] == [
        ("scored", "en"),
        ("no_text", None),
        ("scored", "zh"),
    ]
    for text, result in zip(texts[::2], found["results"][::2], strict=True):
        assert result["urgent"][0]["start"] > 0
        for item in (*result["aspects"], *result["topics"], *result["urgent"]):
            cut = text.encode(encoding)[width * item["start"] : width * item["end"]]
            assert cut.decode(encoding) == item["quote"]
    assert not Review.objects.exists()


def test_analysis_agrees_with_the_organisations_own_model(api, import_reviews, run, lines):
    import_reviews(tiny.tagged_reviews(400))
    [card] = lines("train_sentiment", "--org=acme")
    run("score")
    [stored] = api.get("reviews/?limit=1").json()["results"]
    [now] = api.post("analyze/", {"texts": [stored["text"]]}).json()["results"]
    assert now["model_version"] == stored["model_version"] == card["version"]
    assert now["sentiment"]["positive"] == pytest.approx(stored["sentiment"]["positive"], abs=0.01)
    assert api.get(f"models/{card['version']}/").json()["languages"] == ["en"]


def test_an_offer_is_predicted_entered_and_taken_over_by_the_market(
    api, inn, market, drain, import_listings
):
    run = api.post(f"markets/{market.pk}/train/").json()["id"]
    drain()
    assert api.get(f"runs/{run}/").json()["state"] == "done"
    offer = {"name": "Bright flat", "room_type": "Entire home/apt", "price": 70, "bedrooms": 1}
    offer |= {"accommodates": 2, "minimum_nights": 2, "amenities": ["Wifi", "Moat"]}
    predicted = api.post(f"markets/{market.pk}/predict/", offer).json()
    assert (Listing.objects.count(), predicted["outside"]) == (260, [])
    assert "Moat" in predicted["notes"][0]
    assert (
        api.post(f"markets/{market.pk}/predict/", offer | {"price": 10**6}).json()["visit"] is None
    )

    place = {"hotel": inn, "market": market.pk, "listing": "mine"}
    assert api.post("offers/", place | offer | {"price": 99}).json()["status"] == "pending"
    assert api.post("offers/", place | {"price": 70}).status_code == 200
    drain()
    [entered] = api.get("offers/").json()["results"]
    assert entered["visit"]["probability"] == pytest.approx(predicted["visit"], abs=1e-3)
    assert entered["model_version"] == predicted["model_version"]
    assert (
        api.post("offers/", place | {"listing": "1"}).json()["errors"][0]["pointer"] == "/listing"
    )

    import_listings("id,name\nmine,Listed at last\n")
    assert api.get(f"offers/{entered['id']}/").json()["entered"] is False
