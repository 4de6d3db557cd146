"""The headline figures agree with each other, cover the chosen period, and say what they mean."""

import html
import io
import re

import pytest
from python_calamine import CalamineWorkbook

from reviews.models import HotelSummary, Review, Score
from tests.figures import add, add_drop


@pytest.fixture
def browser(org, login):
    return login(org, "viewer")


@pytest.fixture
def poor(org):
    """Rated 2.63, though the words of 57% read as positive."""
    add(org, "Poor", 6, says=["+location", "+food", "-room"], rating=4)
    add(org, "Poor", 10, says=["+location", "-room"], rating=3)
    add(org, "Poor", 1, says=["-room"], rating=4)
    add(org, "Poor", 8, positive=False, says=["-room"], rating=2)
    return add(org, "Poor", 5, positive=False, rating=1)[0].hotel


def rows(browser, **query):
    return {row.hotel.name: row for row in browser.get("/portfolio/", query).context["page"]}


def test_a_poorly_rated_hotel_comes_before_well_rated_ones(org, browser, poor):
    add(org, "Good with bugs", 40, rating=4.55)
    add(org, "Good with bugs", rating=4.55, urgent="pests")
    add_drop(org, "Good but fallen", "2024-01-15", "2024-06-15")
    add(org, "Middling", 100, rating=3.6)
    add(org, "Fine", 97, rating=4.8), add(org, "Fine", 3, positive=False, rating=2)
    assert list(rows(browser)) == ["Poor", "Good but fallen", "Good with bugs", "Middling", "Fine"]
    assert browser.get("/portfolio/").text.count(">Poorly rated<") == 1


def test_a_low_mean_is_poor_however_wide_its_interval(org, browser):
    add(org, "Split", 5, rating=5), add(org, "Split", 6, rating=1)
    assert rows(browser)["Split"].is_poorly_rated


def test_ratings_with_no_text_are_enough_to_rank(org, browser):
    add(org, "Silent", 20, rating=0, scale=10, language="", text="")
    Score.objects.all().delete()
    add(org, "Fine", 20, rating=5)
    [silent, _] = rows(browser).values()
    assert (silent.hotel.name, silent.needs_attention) == ("Silent", True)
    assert (silent.headline.rated, silent.headline.rating.value) == (20, 0)


@pytest.mark.parametrize("address", ["/portfolio/", "/hotels/{}/", "/hotels/{}/report/"])
def test_the_positive_share_says_how_much_of_it_is_lukewarm(browser, poor, address):
    page = browser.get(address.format(poor.pk)).text
    assert ">2.63<" in page
    assert ">23%<" in page
    [link] = re.findall(r'<a href="([^"]+)">Lukewarm: 1 of the 7 positive', page)
    assert browser.get(html.unescape(link)).context["page"].paginator.count == 1
    assert "happy guests make them too" in page
    assert "Complaint rate" not in page


def test_the_api_counts_the_lukewarm_too(org, partner, poor):
    overall = partner(org).get(f"/api/v1/hotels/{poor.pk}/sentiment/").json()["overall"]
    assert (overall["positive"], overall["lukewarm"], overall["complaining"]["hits"]) == (7, 1, 9)


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ({}, 3),
        ({"preset": "recent"}, 1),
        ({"preset": "all"}, 15),
        ({"start": "", "end": ""}, 15),
        ({"start": "2020-01-01", "end": "2024-01-31"}, 10),
        ({"start": "2030-01-01"}, 0),
    ],
)
def test_the_portfolios_period_can_be_chosen(org, browser, query, count):
    for size, date in ((1, "2024-06-15"), (2, "2024-01-15"), (4, "2019-01-15"), (8, "2021-01-15")):
        add(org, "Inn", size, date, rating=4)
    page = browser.get("/portfolio/", query)
    [row] = page.context["page"]
    assert row.headline.rated == page.context["positive"].count == count
    [link] = re.findall(r'<a href="([^"]+)">Inn</a>', page.text)
    assert browser.get(html.unescape(link)).context["summary"].reviews == count


def test_an_odd_period_gets_a_message(org, browser):
    for query in ("preset=x", "start=x", "start=2024-02-01&end=2024-01-01"):
        assert browser.get(f"/portfolio/?{query}").status_code == 400


def test_a_summary_in_another_form_is_made_again(org, browser, poor):
    rows(browser)
    assert HotelSummary.objects.update(key="older", figures=b"?", reviews=b"?")
    assert rows(browser)["Poor"].headline.lukewarm == 1


def test_an_earlier_period_that_is_later_is_refused(org, browser, partner):
    hotel = add_drop(org, "Inn", "2024-01-15", "2024-06-15")
    swapped = {"before_start": "2024-06-01", "before_end": "2024-06-30", "end": "2024-01-31"}
    page = browser.get(f"/hotels/{hotel.pk}/change/", swapped).text
    assert "The earlier period comes after the later one." in page
    assert "A real rise" not in page
    reply = partner(org).get(f"/api/v1/hotels/{hotel.pk}/comparison/", swapped)
    assert reply.status_code == 400
    assert "comes after" in reply.json()["detail"]


def test_the_workbook_says_why_it_is_too_early(org, browser):
    add(org, "Inn", 90, "2024-01-15"), add(org, "Inn", 10, "2024-01-15", positive=False)
    add(org, "Inn", 23), add(org, "Inn", 7, positive=False), add(org, "Inn", 1, positive=False)
    content = browser.get(f"/hotels/{Review.objects.first().hotel_id}/report/?format=xlsx").content
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheet = book.get_sheet_by_name("Summary", load_merged_cells=False)
    cells = {label: rest for label, *rest in sheet.to_python()}
    verdict, _, reason, *_ = cells["Against the 11 months before"]
    assert (verdict, cells["Whole change"][2] < 0) == ("Too early to say", True)
    assert "could still be chance" in reason


def test_the_api_keeps_a_rating_of_zero(org, partner):
    hotel = add(org, "Inn")[0].hotel_id
    review = {"hotel": hotel, "text": "Awful", "rating": 0, "scale": 10}
    stored = partner(org).post("/api/v1/reviews/", review, "application/json").json()
    assert (stored["rating"], stored["scale"]) == (0, 10)
