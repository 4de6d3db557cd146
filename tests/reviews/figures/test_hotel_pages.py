import html
import io
import re

import pytest
from python_calamine import CalamineWorkbook

from hotelplatform.hotels.services import mark_changed
from reviews.figures.quotes import quotes_by_aspect
from reviews.figures.scored_reviews import scored_reviews_in
from reviews.inbox.services import handle
from reviews.models import Review, Score
from reviews.results.filters import ReviewFilter
from tests.figures import add, add_drop

FIGURE = re.compile(r'<b><a href="([^"]+)">.*?"(?:few|fine-print)">([\d,]+) (?:of|rating)')
TOPIC = re.compile(r'<a class="(?:worse|better)"\s+href="([^"]+)"[^>]*>\s*(\d+) compl')


@pytest.fixture
def browser(org, login):
    return login(org, "viewer")


@pytest.fixture
def hotel(org):
    hotel = add_drop(org, "Inn", "2024-01-15", "2024-06-15")
    add(org, "Inn", 7, "2024-05-31", says=["-comfort/noise", "+food/breakfast"], source="A&B")
    add(org, "Inn", 3, "2024-02-01", positive=False, language="zh", trip_type="家庭", rating=3)
    add(org, "Inn", 4, "2022-01-01", positive=False, says=["-room"], urgent="theft")
    add(org, "Inn", 2, None, room_type="Suite")
    handle(add(org, "Inn", urgent="pests")[0], label="negative")
    Review.objects.create(
        organisation=org, hotel=hotel, identity="1", date="2024-06-01", text="Hi", language="en"
    )
    add(org, "Other", 3, says=["-room"], source="A&B", rating=4)
    return hotel


@pytest.mark.parametrize(
    "page",
    [
        "/portfolio/",
        "/hotels/{}/",
        "/hotels/{}/?start=2024-01-20&end=&source=-",
        "/hotels/{}/?start=&end=",
        "/hotels/{}/change/",
        "/hotels/{}/fix-first/",
        "/hotels/{}/compare/?with={}",
        "/hotels/{}/report/?month=2024-06",
    ],
)
def test_every_number_opens_just_the_reviews_that_it_counts(hotel, browser, page):
    text = browser.get(page.format(hotel.pk, hotel.pk + 1)).text
    links = set(FIGURE.findall(text) + TOPIC.findall(text))
    assert len(links) >= 3
    for address, count in links:
        found = browser.get(html.unescape(address)).context["page"].paginator.count
        assert found == int(count), address


def test_the_default_period_ends_with_the_data(hotel, browser):
    page = browser.get(f"/hotels/{hotel.pk}/")
    summary = page.context["summary"]
    assert page.context["review_filter"].parameters() == {
        "start": "2023-07-01",
        "end": "2024-06-30",
    }
    assert (summary.reviews, summary.scored, summary.negative, summary.pending) == (162, 161, 29, 1)
    assert "2 reviews have no date" in page.text


@pytest.mark.parametrize(
    ("query", "marked"),
    [
        ("aspect=comfort&polarity=negative", '<mark class="negative">Bad noise.</mark> Good'),
        ("aspect=food&topic=breakfast", 'noise. <mark class="positive">Good breakfast.</mark>'),
        ("q=BREAKFAST", 'Good <mark class="match">breakfast</mark>.'),
    ],
)
def test_the_clause_is_highlighted(hotel, browser, query, marked):
    assert browser.get(f"/hotels/{hotel.pk}/reviews/?{query}").text.count(marked) == 7


def test_a_highlight_counts_through_the_title_and_emoji(org, browser):
    [review] = add(org, "Inn", text="😀\nFine.", says=["-room"])
    Review.objects.update(title="😀", text="Fine.", disliked="Bad room.")
    assert '<mark class="negative">Bad room.</mark>' in browser.get(f"/reviews/{review.pk}/").text


def test_a_drop_is_explained_with_quotes(hotel, browser):
    page = browser.get(f"/hotels/{hotel.pk}/change/")
    assert page.context["verdict"][0] == "A real drop"
    assert "More complaints: Cleanliness" in page.text
    assert "Bad dirt.</q>" in page.text


def test_a_quote_is_not_repeated_in_other_letters(org):
    for said in ("-room/bed", "-room/BED!", "-room/view"):
        [review] = add(org, "Inn", positive=False, says=[said])
    quotes = quotes_by_aspect(org, scored_reviews_in(ReviewFilter(review.hotel)))
    assert [quote.text for quote in quotes["room"]] == ["Bad view.", "Bad BED!."]


def test_a_shift_in_mix_is_called_that(org, browser):
    for date, kind, harsh in (("2024-01-15", 9, 1), ("2024-06-15", 1, 9)):
        for source, size, happy in (("Kind", kind, 19), ("Harsh", harsh, 10)):
            [review, *_] = add(org, "Inn", happy * size, date, source=source)
            add(org, "Inn", (20 - happy) * size, date, positive=False, source=source)
    page = browser.get(f"/hotels/{review.hotel_id}/change/")
    change = page.context["comparison"].change
    assert page.context["verdict"][0] == "Different guests wrote"
    assert "90% → 10%" in page.text
    assert "10% → 90%" in page.text
    assert (change.mix.value, change.real.value) == pytest.approx((-0.36, 0))


def test_fixes_are_ranked_by_cost_and_not_by_count(org, browser):
    add(org, "Inn", 50, rating=5)
    add(org, "Inn", 40, says=["-value"], rating=4.9)
    add(org, "Inn", 8, positive=False, says=["-service"], rating=2)
    hotel = add(org, "Inn", 2, says=["-food"], rating=5)[0].hotel
    fixes = browser.get(f"/hotels/{hotel.pk}/fix-first/").context["fixes"]
    costs = {fix.cost.name: round(fix.cost.cost.value, 4) for fix in fixes.ranked}
    assert list(costs.items()) == [("service", 0.24), ("value", 0.04)]
    assert [fix.mentions.name for fix in fixes.rare] == ["food"]

    Review.objects.update(rating=None, scale=None)
    mark_changed([hotel.pk])
    assert "8.0 points of positive share" in browser.get(f"/hotels/{hotel.pk}/fix-first/").text


def test_another_organisations_hotel_cannot_be_compared_with(hotel, rival, browser):
    foreign = add(rival, "Secret Inn")[0].hotel_id
    assert "Secret" not in browser.get(f"/hotels/{hotel.pk}/compare/?with={foreign}").text


@pytest.mark.parametrize("tab", ["", "change/", "fix-first/", "compare/", "reviews/", "report/"])
def test_odd_filters_get_a_message_and_an_empty_hotel_a_page(org, hotel, browser, tab):
    address = f"/hotels/{hotel.pk}/{tab}"
    for query in ("start=x", "start=0001-01-01", "end=9999-12-31", "month=13", "source=%00"):
        assert browser.get(f"{address}?{query}").status_code == 400
    for query in ("page=-1", "with=x", "start=2024-01-01&before_end=2024-02-01", "language=xx"):
        assert browser.get(f"{address}?{query}").status_code == 200
    Review.objects.all().delete()
    assert browser.get(address).status_code == 200


def test_the_reports_workbook_has_its_figures_and_no_formula(org, browser):
    hotel = add_drop(org, "=1+1", "2024-01-15", "2024-06-15")
    Review.objects.filter(rating=1).update(text="We stayed. =SUM(1,2)")
    content = browser.get(f"/hotels/{hotel.pk}/report/?format=xlsx").content
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    summary, fixes = (
        book.get_sheet_by_name(sheet, load_merged_cells=False).to_python()
        for sheet in ("Summary", "Fix first")
    )
    assert summary[0][0] == "=1+1, 2024-06"
    assert summary[1] == pytest.approx(["Positive reviews", 0.6, 0.461814, 0.723916, 30, 50])
    assert summary[7][1] == "A real drop"
    assert (fixes[1][0], fixes[1][4], fixes[1][5]) == ("Cleanliness", 20, "=SUM(1,2)")
    assert fixes[1][1] == pytest.approx(4 * 20 / 150)


def test_a_cost_is_of_the_whole_mean_rating_or_else_of_the_positive_share(org, browser):
    add(org, "Inn", 80, rating=5)
    hotel = add(org, "Inn", 20, positive=False, says=["-room"], rating=2)[0].hotel
    add(org, "Inn", 300, rating=5, language="", text="")
    Score.objects.filter(review__language="").delete()
    [fix] = browser.get(f"/hotels/{hotel.pk}/fix-first/").context["fixes"].ranked
    assert fix.cost.cost.value == pytest.approx(5 - 4.85)

    add(org, "Inn", 200, positive=False, says=["-cleanliness"])
    fixes = browser.get(f"/hotels/{hotel.pk}/fix-first/").context["fixes"]
    assert (fixes.outcome, fixes.ranked[0].cost.name) == ("positive", "cleanliness")


@pytest.mark.parametrize(("later", "tag"), [("booking", "A real drop"), ("Agoda", "cause unclear")])
def test_a_fall_across_sources(org, browser, later, tag):
    hotel = add_drop(org, "Inn", "2024-01-15", "2024-06-15")
    Review.objects.update(source="Booking")
    Review.objects.filter(date="2024-06-15").update(source=later)
    portfolio = browser.get("/portfolio/").text
    assert tag in portfolio
    assert ("Positive reviews: 95% → 60%" in portfolio) == (later == "booking")
    assert ("Did the hotel change" in browser.get(f"/hotels/{hotel.pk}/change/").text) == (
        later == "booking"
    )


def test_among_many_hotels_one_to_compare_with_is_added_by_its_name(org, browser, monkeypatch):
    monkeypatch.setattr("hotelplatform.web.hotel_fields.MAX_LISTED", 1)
    inn, lodge, *_ = (add(org, name)[0].hotel for name in ("Inn", "Lodge", "Manor", "Barn"))
    address, query = f"/hotels/{inn.pk}/compare/", {"with": lodge.pk, "language": "en"}
    assert "Manor</option>" not in browser.get(address, query).text
    page = browser.get(address, query | {"with-name": "manor"}, follow=True)
    filters = [column.review_filter for column in page.context["columns"]]
    assert [(row.hotel.name, row.splits) for row in filters] == [
        (name, {"language": "en"}) for name in ("Inn", "Lodge", "Manor")
    ]
    assert "is called “Castle”" in browser.get(address, query | {"with-name": "Castle"}).text
