"""Checks the named problems on the pages, in the workbook and in the API."""

import html
import io
import re

import pytest
from django.test import Client
from django.utils.html import strip_tags
from python_calamine import CalamineWorkbook

from reviews.figures.hotel_summaries import stored_reviews
from reviews.figures.problems import problems_of
from reviews.models import Review, Score
from reviews.results.filters import Period, ReviewFilter
from tests.figures import add

EARLY, LATE = "2024-01-15", "2024-06-15"
WALLS = "noise_neighbours"
TABS = ("", "fix-first/", "change/", "compare/?with={}", "report/")
COUNTED = re.compile(
    r'<a [^>]*href="([^"]+problem=[^"]+)">(?:<b>)?(\d+)(?: guests?)?<'
    r'|<b><a href="([^"]+problem=[^"]+)">.*?"(?:few|fine-print)">(\d+) of'
)


@pytest.fixture
def browser(org, login):
    return login(org, "viewer")


@pytest.fixture
def hotel(org):
    """Of 300 guests, 24 lose 2 points to thin walls and 40 lose 0.15 to the Wi-Fi."""
    for date, content, walls, wifi in ((EARLY, 83, 4, 15), (LATE, 35, 20, 5)):
        for room in ("Twin", "Double"):
            add(org, "Inn", content, date, rating=5, room_type=room)
            add(org, "Inn", wifi, date, rating=4.85, room_type=room, problems=["wifi"])
        add(org, "Inn", walls, date, positive=False, rating=3, room_type="Twin", problems=[WALLS])
    return Review.objects.first().hotel


def ranked(hotel, period=None):
    review_filter = ReviewFilter(hotel, period or Period())
    problems = problems_of(review_filter, stored_reviews(review_filter.hotel))
    return {problem.name: problem for problem in problems.ranked}


def words(page):
    return " ".join(html.unescape(strip_tags(page.text)).split())


@pytest.mark.parametrize("tab", ["", "fix-first/", "report/"])
def test_the_first_fix_is_named_with_its_guests_place_trend_and_cost(hotel, browser, tab):
    assert (
        "Fix first: Thin walls or noisy neighbours (24 guests, mostly in room type “Twin”, rising; "
        "costs about 0.16 points)."
    ) in words(browser.get(f"/hotels/{hotel.pk}/{tab}"))


def test_problems_are_ranked_by_cost_and_not_by_count(hotel):
    costs = [(name, problem.cost.value) for name, problem in ranked(hotel).items()]
    assert costs == [(WALLS, pytest.approx(0.16)), ("wifi", pytest.approx(0.02))]


@pytest.mark.parametrize("page", ["/portfolio/", *(f"/hotels/{{}}/{tab}" for tab in TABS)])
def test_each_count_opens_just_its_reviews(org, hotel, browser, page):
    other = add(org, "Other", 3, problems=["bed", "wifi"])[0].hotel_id
    address = page.format(hotel.pk, other)
    links = {tuple(filter(None, found)) for found in COUNTED.findall(browser.get(address).text)}
    assert len(links) >= 2
    for link, count in links:
        assert browser.get(html.unescape(link)).context["page"].paginator.count == int(count), link


def test_a_problem_is_not_charged_for_what_comes_with_it(org):
    add(org, "Inn", 60, rating=5)
    add(org, "Inn", 10, rating=5, problems=["tv"])
    add(org, "Inn", 10, rating=2, says=["-service"])
    [review, *_] = add(org, "Inn", 20, rating=2, says=["-service", "-overall"], problems=["tv"])
    problem = ranked(review.hotel)["tv"]
    assert (problem.cost.value, problem.is_costly) == (pytest.approx(0), False)


def test_a_verdict_on_the_stay_takes_no_part_of_a_cost(org):
    add(org, "Inn", 80, rating=5)
    [review, *_] = add(org, "Inn", 20, rating=2, says=["-overall"], problems=["shower"])
    [problem] = ranked(review.hotel).values()
    assert (problem.name, problem.cost.value) == ("shower", pytest.approx(0.6))


def test_few_reviews_get_counts_and_no_claims(org, browser):
    add(org, "Inn", 3, EARLY, room_type="Double")
    add(org, "Inn", 1, LATE, problems=["bed", "other"])
    hotel = add(org, "Inn", 3, LATE, problems=["smell"], room_type="Twin")[0].hotel
    assert [(name, p.guests.hits, p.cost) for name, p in ranked(hotel).items()] == [
        ("smell", 3, None),
        ("bed", 1, None),
    ]
    page = browser.get(f"/hotels/{hotel.pk}/fix-first/")
    assert "Named most often: Bad smell (3 guests)." in words(page)


def test_the_commonest_room_type_is_not_blamed_for_its_size(org):
    for room, guests in (("Twin", 27), ("Suite", 3)):
        add(org, "Inn", 9 * guests, room_type=room)
        [review, *_] = add(org, "Inn", guests, room_type=room, problems=["bed"])
    assert ranked(review.hotel)["bed"].mostly == []


def test_more_reviews_or_a_harsher_site_make_no_rise(org):
    for date, kind, harsh in ((EARLY, 9, 1), (LATE, 2, 18)):
        for source, size, complaints in (("Kind", kind, 1), ("Harsh", harsh, 8)):
            add(org, "Inn", (20 - complaints) * size, date, source=source)
            [review, *_] = add(org, "Inn", complaints * size, date, source=source, problems=["bed"])
    trend = ranked(review.hotel)["bed"].trend
    assert (trend.before.value, trend.after.value, trend.direction) == (0.085, 0.365, "unclear")


def test_a_short_period_is_set_against_the_months_before_it(hotel):
    walls = ranked(hotel, Period.of_months(Review.objects.latest("date").date))[WALLS]
    assert (walls.guests.hits, walls.trend.before.hits, walls.trend.direction) == (20, 4, "rising")


def test_quotes_are_the_surest_readable_and_distinct_ones(org):
    clauses = [
        ("We heard every word from the room next door", 0.99),
        ("we heard EVERY word from the rooms next door!", 0.98),
        ("Doors slammed in the corridor until two at night", 0.95),
        ("隔壁房间说话的声音听得一清二楚", 0.97),
        ("Thin walls", 1.0),
        ("It was loud, " * 40, 1.0),
        ("The people in the next room were on holiday too", 0.55),
    ]
    for day, (clause, confidence) in enumerate(clauses, 1):
        [review] = add(org, "Inn", 1, f"2024-06-{day:02}", problems=[WALLS])
        found = {"problem": WALLS, "start": 0, "end": len(clause), "confidence": confidence}
        Review.objects.filter(pk=review.pk).update(text=clause)
        Score.objects.filter(review=review).update(problems=[found])
    quotes = [quote.text for quote in ranked(review.hotel)[WALLS].quotes]
    assert quotes == [clauses[place][0] for place in (0, 3, 2)]


def test_a_doubtful_clause_is_not_quoted_to_fill_the_list(org):
    add(org, "Inn", problems=[("bed", 0.95)])
    [review] = add(org, "Inn", problems=[("bed", 0.5)])
    Review.objects.filter(pk=review.pk).update(text="We stayed. The lift was slow.")
    assert [quote.text for quote in ranked(review.hotel)["bed"].quotes] == ["Trouble with bed."]


def test_a_doubtful_cost_does_not_outrank_more_guests(org):
    add(org, "Inn", 40, rating=5)
    add(org, "Inn", 20, rating=5, problems=["wifi"])
    add(org, "Inn", 4, rating=5, problems=["tv"])
    [review] = add(org, "Inn", rating=1, problems=["tv"])
    wifi, tv = ranked(review.hotel).values()
    assert (wifi.name, tv.is_costly, tv.has_clear_cost) == ("wifi", True, False)


def test_a_department_counts_a_guest_once_and_sees_its_own_problems(org, browser):
    add(org, "Inn", 5, problems=["wifi"])
    hotel = add(org, "Inn", 2, problems=["smell", "bed"])[0].hotel
    page = browser.get(f"/hotels/{hotel.pk}/fix-first/?department=housekeeping")
    problems = page.context["problems"]
    assert [problem.name for problem in problems.ranked] == ["bed", "smell"]
    counts = [(department.name, department.guests.hits) for department in problems.departments]
    assert counts == [("maintenance", 5), ("housekeeping", 2)]


def test_the_portfolio_a_change_and_a_comparison_name_problems(org, hotel, browser):
    assert "Poor Wi-Fi 13%" in words(browser.get("/portfolio/"))
    change = words(browser.get(f"/hotels/{hotel.pk}/change/"))
    assert "More complaints: Thin walls" in change
    assert f"Trouble with {WALLS}." in change
    assert "complaints: Comfort" not in change
    other = add(org, "Other", 200, rating=5)[0].hotel_id
    assert (
        "Catch up on: Poor Wi-Fi." in browser.get(f"/hotels/{hotel.pk}/compare/?with={other}").text
    )


def test_the_workbook_lists_problems_and_departments(hotel, browser):
    content = browser.get(f"/hotels/{hotel.pk}/report/?format=xlsx").content
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    first = dict(
        zip(
            *book.get_sheet_by_name("Problems", load_merged_cells=False).to_python()[:2],
            strict=True,
        )
    )
    assert (first["Guests"], first["Guests this month"], first["Trend"]) == (24, 20, "rising")
    assert first["Cost in rating points"] == pytest.approx(0.16)
    [_, department] = book.get_sheet_by_name("Departments", load_merged_cells=False).to_python()
    assert (department[0], department[4]) == ("Maintenance", 64)


def test_the_api_gives_the_same_figures(hotel, run):
    key = run("create_api_key", "--org=acme").strip()
    api = Client(headers={"Authorization": f"Bearer {key}"})
    found = api.get(f"/api/v1/hotels/{hotel.pk}/problems/").json()
    walls, wifi = found["problems"]
    assert (walls["problem"], walls["department"]) == (WALLS, "maintenance")
    assert (walls["guests"]["hits"], walls["cost"]["value"]) == (24, pytest.approx(0.16))
    [place] = walls["mostly"]
    assert (place["value"], place["within"]["hits"], place["elsewhere"]["hits"]) == ("Twin", 24, 0)
    assert (walls["trend"]["direction"], wifi["trend"]["direction"]) == ("rising", "unclear")
    assert found["departments"][0]["problems"] == [WALLS, "wifi"]
    assert found["recent"] == {"start": "2024-04-01", "end": "2024-06-30"}

    comparison = api.get(f"/api/v1/hotels/{hotel.pk}/comparison/").json()
    assert comparison["problems"][0] == walls["trend"]
    assert list(comparison["problem_quotes"]) == [WALLS]
    assert api.get(f"/api/v1/hotels/{hotel.pk}/problems/?source=x").json()["problems"] == []


def test_one_guest_is_no_gap_to_catch_up_on(org, browser):
    add(org, "Inn", 9)
    hotel, other = add(org, "Inn", problems=["tv"])[0].hotel_id, add(org, "Other", 400)[0].hotel_id
    assert "Catch up" not in browser.get(f"/hotels/{hotel}/compare/?with={other}").text


def test_an_earlier_releases_scores_lower_no_rate_and_make_no_rise(org, browser):
    for date in (EARLY, LATE):
        add(org, "Inn", 40, date, rating=5)
        hotel = add(org, "Inn", 10, date, rating=3, problems=["bed"])[0].hotel
    Score.objects.filter(review__in=add(org, "Inn", 400, EARLY, rating=4)).update(basis="earlier")
    bed = ranked(hotel)["bed"]
    assert (bed.guests.value, bed.trend.before.value, bed.trend.direction) == (0.2, 0.2, "unclear")
    assert bed.cost.value == pytest.approx(0.4)
    assert "400 reviews are still being read" in words(
        browser.get(f"/hotels/{hotel.pk}/fix-first/")
    )
    [change] = browser.get(f"/hotels/{hotel.pk}/change/").context["comparison"].problems
    assert change == bed.trend


@pytest.mark.parametrize("tab", TABS)
def test_no_page_denies_problems_before_any_review_is_read_again(org, hotel, browser, tab):
    Score.objects.update(basis="earlier")
    other = add(org, "Other", 30, problems=["bed"])[0].hotel_id
    page = browser.get(f"/hotels/{hotel.pk}/{tab.format(other)}")
    assert page.status_code == 200
    assert not re.search("No guest names|Thin walls", words(page))


def test_a_doubtful_cost_is_no_figure_and_a_topic_counts_complaints(org, browser):
    add(org, "Inn", 40, rating=4)
    hotel = add(org, "Inn", 19, rating=4.1, says=["-value/price"])[0].hotel_id
    text = words(browser.get(f"/hotels/{hotel}/fix-first/"))
    assert "No clear effect on your rating" in text
    assert "Price: 19 complaints" in text
    assert "Costs" not in text
