import datetime as dt
import json

import numpy as np
import pytest
from django.core.management import CommandError
from django.utils import timezone
from rest_framework.serializers import Serializer

from hotelplatform.accounts.models import Member
from hotelplatform.dashboard.group_report.api import ReportHotelSerializer
from hotelplatform.dashboard.group_report.comparisons import compare
from hotelplatform.dashboard.group_report.report import group_report, report_period
from hotelplatform.hotels.models import Hotel
from reviews.actions.models import Action
from reviews.actions.services import open_action
from reviews.figures import hotel_summaries
from reviews.replies.services import record_reply
from reviews.results.filters import month_start
from reviews.storing.erasing import delete_hotel
from reviews.storing.merging import merge_hotels
from tests.figures import add, days_ago

NOW, THEN = month_start(days_ago(0), -1), month_start(days_ago(0), -13)


def rate(org, hotel, date, ratings, **fields):
    for rating, count in ratings.items():
        [review, *_] = add(org, hotel, count, date, rating=rating, positive=rating > 3, **fields)
    return review.hotel


def competitor(org, name, ratings):
    hotel = rate(org, name, NOW, ratings)
    Hotel.objects.filter(pk=hotel.pk).update(is_competitor=True)
    return hotel


@pytest.fixture
def group(org):
    """The Inn fell from 4.7 to 3.5, and the Lodge moved from 4.5 to 4.6 by chance."""
    rate(org, "Inn", THEN, {5: 45, 2: 5})
    rate(org, "Inn", NOW, {5: 20}, reply="Thanks.")
    inn = rate(org, "Inn", NOW, {2: 20}, problems=["wifi"])
    rate(org, "Lodge", THEN, {5: 20, 4: 20})
    lodge = rate(org, "Lodge", NOW, {5: 24, 4: 16})
    competitor(org, "Rival", {5: 24, 4: 16})
    Hotel.objects.filter(is_competitor=False).update(target_rating=4.5)
    return inn, lodge


@pytest.fixture
def report(org, partner):
    client = partner(org)
    return lambda **query: client.get("/api/v1/group-report/", query).json()


def verdicts(row):
    return row["last_year"]["verdict"], row["target_verdict"], row["competitors"]["verdict"]


def test_each_hotel_against_last_year_its_target_and_its_competitors(org, group, report):
    fix = open_action(group[1], {"problem": "bed", "fixed_on": days_ago(200)})
    open_action(group[1], {"problem": "tv", "fixed_on": days_ago(200)})
    shares = {"before": {"hits": 9, "count": 40}, "after": {"hits": 0, "count": 40}}
    Action.objects.filter(pk=fix.pk).update(
        verdict="worked", figures=fix.figures | shares | {"expected": 9}
    )
    add(org, "Inn", 9, NOW, rating=1, expires_at=timezone.now() + dt.timedelta(days=9))
    found = report()
    inn, lodge = found["hotels"]
    assert (inn["last_year"]["value"], inn["last_year"]["other"]) == (3.5, 4.7)
    assert inn["competitors"]["other"] == 4.6
    assert verdicts(inn) == ("worse", "below", "worse")
    assert verdicts(lodge) == ("unclear", "near", "unclear")
    assert [action["id"] for action in found["fixes"]] == [fix.pk]
    assert [(row["problem"], row["hotel"]) for row in found["problems"]] == [("wifi", inn["id"])]
    assert found["summary"] == (
        "Guests are less happy than a year ago. Guests wrote 80 reviews. They gave 4.05 out of 5, "
        "against 4.61 a year ago. Clearly worse than a year ago: Inn. Below target: Inn. Behind "
        "the competitors: Inn. The commonest problem is “Poor Wi-Fi”, in 25% of reviews. You "
        "answered 25% of the reviews that have words. 1 fix of the past year has worked."
    )


def test_the_page_and_the_command_agree_with_the_api(org, group, report, login, run):
    assert json.loads(run("group_report", "--org=acme", "--json")) == report()
    assert "Against last year: Worse (3.50 against 4.70)" in run("group_report", "--org=acme")
    assert "3.50 against 4.70" in login(org, "viewer").get("/group-report/").text
    assert report(month=f"{THEN:%Y-%m}", months=1)["reviews"] == 90
    assert report(month="2001-01")["summary"] == "No review of your hotels is dated in this period."


def test_the_api_lists_the_hotels_in_pages_and_sums_up_all(
    org, group, report, partner, monkeypatch
):
    whole = report(months=12)
    monkeypatch.setattr("hotelplatform.dashboard.group_report.api.MAX_PAGE", 1)
    first = report(months=12)
    second = partner(org).get(first["next"]).json()
    assert first["hotels"] + second["hotels"] == whole["hotels"]
    assert second == whole | {"hotels": whole["hotels"][1:], "next": None}
    assert report(page=10**17)["hotels"] == []
    assert partner(org).get("/api/v1/group-report/?page=0").status_code in (400, 422)


def test_a_hotels_row_has_the_fields_that_its_schema_names(org, group):
    [row, _], serializer = group_report(org, None, report_period()).hotels, ReportHotelSerializer()
    declared = Serializer.to_representation(serializer, row)
    assert json.dumps(serializer.to_representation(row)) == json.dumps(declared)


@pytest.mark.parametrize("month", ["soon", "2024-13", "0001-01", "9999-12"])
def test_a_bad_month_is_refused(org, login, partner, run, month):
    assert login(org).get("/group-report/", {"month": month}).status_code == 400
    assert partner(org).get("/api/v1/group-report/", {"month": month}).status_code in (400, 422)
    with pytest.raises(CommandError, match="YYYY-MM"):
        run("group_report", "--org=acme", f"--month={month}")


def test_a_harsher_site_is_no_fall_and_a_few_reviews_are_no_verdict(org, report):
    for date, kind, harsh in ((THEN, 90, 10), (NOW, 10, 90)):
        rate(org, "Inn", date, {5: kind}, source="Kind")
        rate(org, "Inn", date, {3: harsh}, source="Harsh")
    rate(org, "Tiny", THEN, {5: 40})
    rate(org, "Tiny", NOW, {1: 3})
    assert [row["last_year"]["verdict"] for row in report()["hotels"]] == ["unclear", "too_few"]


def test_without_ratings_the_positive_share_is_compared(org, report):
    add(org, "Inn", 30, THEN, positive=False)
    add(org, "Inn", 30, NOW)
    assert report()["last_year"] == {
        "outcome": "positive",
        "value": 1,
        "other": 0,
        "verdict": "better",
    }


def test_twenty_unchanged_hotels_seldom_bring_a_claim():
    rng = np.random.default_rng(0)

    def side():
        ratings = rng.choice(5, rng.choice([20, 50, 200]), p=[0.05, 0.05, 0.1, 0.25, 0.55]) + 1
        return [[len(ratings), ratings.sum(), (ratings**2).sum()], [0, 0, 0]]

    def claims():
        base, focus = np.array([(side(), side()) for _ in range(20)], float).swapaxes(0, 1)
        return (compare(np.arange(20), base, focus, base).verdicts != "unclear").any()

    assert sum(claims() for _ in range(300)) <= 15


def test_only_changed_hotels_are_counted_again(org, group, report, monkeypatch):
    first, counted, count = report(), [], hotel_summaries.store_summaries
    monkeypatch.setattr(
        hotel_summaries,
        "store_summaries",
        lambda org, made: counted.append([row.hotel_id for row in made]) or count(org, made),
    )
    assert (report(), counted) == (first, [])
    record_reply(group[1].review_set.filter(date=NOW).first(), "Thanks.", None)
    assert report()["hotels"][1]["answered"]["value"] == 1 / 40
    assert counted == [[group[1].pk]]


def test_an_editor_sets_a_target_and_competitors_which_outlast_a_merge(org, group, report, login):
    inn, poor = group[0], competitor(org, "Poor", {2: 30, 1: 10})
    browser, address = login(org, "editor"), f"/hotels/{inn.pk}/target/"
    for bad in ("9", "nan", "high"):
        assert browser.post(address, {"target_rating": bad}).status_code == 200
    browser.post(address, {"target_rating": "2.5", "competitors": [poor.pk]})
    assert verdicts(report()["hotels"][0]) == ("worse", "above", "better")
    Member.objects.get(role="editor").limit_to([inn.pk])
    browser.post(address, {"target_rating": "2.6"})  # They cannot see the competitor.
    assert "Against competitors" not in browser.get("/group-report/").text
    new, renamed = (Hotel.objects.create(organisation=org, name=name) for name in ("New", "P2"))
    Hotel.objects.filter(pk=renamed.pk).update(is_competitor=True)
    merge_hotels(Hotel.objects.get(pk=inn.pk), new)
    merge_hotels(poor, renamed)
    row = report()["hotels"][0]
    assert (row["name"], row["target_rating"], row["competitors"]["other"]) == ("New", 2.6, 1.75)
    delete_hotel(renamed)
    assert report()["hotels"][0]["competitors"]["other"] == 4.6


def test_the_api_sets_and_clears_a_target(org, group, partner):
    def patch(target):
        address = f"/api/v1/hotels/{group[0].pk}/"
        return partner(org).patch(address, {"target_rating": target}, "application/json")

    assert [patch(target).json()["target_rating"] for target in (4.25, None)] == [4.25, None]
    assert patch(8).status_code in (400, 422)
