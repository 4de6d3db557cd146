"""Problems, security and verdicts on the whole stay reach every reader of a review."""

import csv

import pytest

from reviews.figures.scored_reviews import scored_reviews_in
from reviews.figures.summaries import by_aspect, summarise
from reviews.results.filters import ReviewFilter
from tests.figures import add

INTRUDER = "A stranger came into our room at night."
TEXT = f"We found bedbugs. {INTRUDER}"
INSECTS = {"problem": "insects", "start": 0, "end": 17, "quote": "We found bedbugs."}


def test_all_readers_name_the_same_problems(org, import_reviews, run, lines, file, partner):
    import_reviews([{"hotel": "Inn", "text": TEXT}])
    run("score")
    api = partner(org)
    results = [
        *lines("analyze", file([{"text": TEXT}])),
        *lines("export_reviews", "--org=acme"),
        *api.get("/api/v1/reviews/?problem=insects").json()["results"],
        *api.post("/api/v1/analyze/", {"texts": [TEXT]}, "application/json").json()["results"],
    ]
    assert len(results) == 4
    for result in results:
        assert result["problems"][0] == INSECTS
        assert ("security", INTRUDER) in [(u["matter"], u["quote"]) for u in result["urgent"]]


def test_a_problems_offsets_follow_the_unit_asked_for(org, partner):
    body = {"texts": ["有蟑螂"], "offset_unit": "utf8"}
    [result] = partner(org).post("/api/v1/analyze/", body, "application/json").json()["results"]
    assert result["problems"] == [{"problem": "insects", "start": 0, "end": 9, "quote": "有蟑螂"}]


def test_a_table_lists_each_problem_once(org, run):
    add(org, "Inn", problems=["wifi", "shower", "wifi"], says=["-overall"])
    [row] = csv.DictReader(run("export_reviews", "--org=acme", "--format=csv").splitlines())
    assert row["problems"] == "wifi, shower"
    assert row["complained_of"].startswith("overall, ")


def test_the_filter_takes_a_problems_whole_name(org, login, partner):
    [wanted] = add(org, "Inn", problems=["noise"], positive=False)
    add(org, "Inn", problems=["noise_outside"], positive=False)
    browser, api = login(org), partner(org)
    for address in (f"/hotels/{wanted.hotel_id}/reviews/", "/inbox/"):
        assert list(browser.get(address, {"problem": "noise"}).context["page"]) == [wanted]
    [listed] = api.get("/api/v1/reviews/?problem=noise").json()["results"]
    assert listed["id"] == wanted.pk
    assert api.get("/api/v1/reviews/?problem=nois").status_code == 400


@pytest.mark.parametrize(
    ("says", "complaining"),
    [
        (["-room", "+food", "-overall"], 0),
        (["-room", "+overall"], 1),
        (["-overall"], 1),
        (["+overall"], 0),
    ],
)
def test_a_verdict_counts_only_alone_and_is_no_aspect(org, says, complaining):
    [review] = add(org, "Inn", says=says)
    reviews = scored_reviews_in(ReviewFilter(review.hotel))
    assert summarise(reviews).complaining.hits == complaining
    assert "overall" not in [mentions.name for mentions in by_aspect(reviews)]
