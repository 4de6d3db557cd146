import datetime as dt

import pytest
from django.core.management import CommandError
from django.template import Context, Template

from hotelplatform.hotels.models import Hotel
from hotelplatform.intake.models import Change
from hotelplatform.registry.services import register
from listings.market_reviews import jobs
from listings.market_reviews.comparison import compare_guests
from listings.market_reviews.queries import unread_reviews
from listings.market_reviews.seasons import count_months, seasons_of
from listings.models import Listing, Market, MarketReview
from listings.positioning.comparables import Comparable
from reviews.identity import traits_of
from reviews.keywords.services import delete_topic, save_topic
from reviews.models import KeywordTopic, Review
from reviews.results.active_models import activate, active_models_of, roll_back
from reviews.results.queries import basis_of
from reviews.storing.erasing import erase_review
from tests.figures import add

FILE = (
    "listing_id,id,date,reviewer_id,reviewer_name,comments\n"
    "1,11,2024-05-01,7,Patricia,The room was dirty.<br/>Never again.\n"
    "2,12,2024-06-01,8,Samuel,The staff were lovely.\n"
    "2,13,2024-06-02,9,Alex,\n"
    "2,14,2019-06-02,9,Alex,It was quiet back then.\n"
    ",15,2024-06-02,9,Alex,Of no listing.\n"
)


@pytest.fixture
def town(import_listings, run):
    import_listings("id,name\n1,Mine\n2,Theirs\n3,Third\n")
    run("claim_listing", 1, "--org=acme", "--market=Town", "--hotel=Inn")
    return Market.objects.get()


@pytest.fixture
def import_market(town, lines, file):
    options = "--org=acme", "--market=Town", "--json"
    return lambda content: lines("import_market_reviews", file(content), *options)[0]


def test_they_are_the_markets_and_are_read_once(import_market, lines, exported):
    report = import_market(FILE)
    assert (report["created"], report["rejected"]) == (4, 1)
    assert lines("score", "--json")[0]["score_market_reviews"] == 3  # One is too old.
    assert MarketReview.objects.exclude(language="").count() == 2
    assert import_market(FILE.replace(",11,", ",1.1E+17,"))["unchanged"] == 4
    assert lines("score", "--json")[0]["score_market_reviews"] == 0

    assert not exported() and [hotel.name for hotel in Hotel.objects.all()] == ["Inn"]
    assert "Patricia" not in str(list(MarketReview.objects.values()))
    assert Market.objects.get().reviews_by_month == {"2019-06": 1, "2024-05": 1, "2024-06": 2}


def test_an_edit_is_an_update_and_both_imports_are_undone(import_market, run):
    first, second = import_market(FILE), import_market(FILE.replace("lovely", "rude"))
    assert (second["created"], second["updated"]) == (0, 1)
    run("undo_import", second["import"], "--org=acme")
    assert MarketReview.objects.get(external_id="12").text == "The staff were lovely."
    run("undo_import", first["import"], "--org=acme")
    assert not MarketReview.objects.exists() and not Market.objects.get().reviews_by_month


def test_a_file_of_only_dates_counts_and_the_full_file_adds_the_words(import_market):
    dates = "listing_id,date\n1,2024-05-01\n1,2024-05-01\n"
    assert import_market(dates)["created"] == 2
    assert import_market(FILE)["updated"] == 1
    assert import_market(dates)["unchanged"] == 2
    assert MarketReview.objects.filter(listing="1", text__contains="dirty").count() == 1
    assert Market.objects.get().reviews_by_month["2024-05"] == 2


def test_another_citys_file_is_refused(import_market):
    with pytest.raises(CommandError, match="another place"):
        import_market("listing_id,date,comments\n99,2024-01-01,Good\n")


def test_a_deleted_review_leaves_the_market_and_stays_out(import_market, import_reviews):
    import_market(FILE.replace("dirty", "quite dirty"))
    import_market(FILE)
    import_reviews(FILE)
    erase_review(Review.objects.get())
    assert import_market(FILE)["created"] == 0
    assert "dirty" not in str([*MarketReview.objects.values(), *Change.objects.values()])


def say(town, listing, count, *topics, text="We stayed."):
    clauses = [
        {"topic": topic, "polarity": polarity, "start": 0, "end": len(text)}
        for topic, polarity in topics
    ]
    MarketReview.objects.bulk_create(
        MarketReview(
            organisation=town.organisation,
            market=town,
            listing=listing,
            date=dt.date(2024, 6, 15) - dt.timedelta(days=number),
            text=text,
            wording=traits_of({"text": text}).wording,
            basis=basis_of(active_models_of(town.organisation)),
            language="en",
            topics=clauses,
        )
        for number in range(count)
    )
    count_months(town)


def test_an_offer_is_set_against_its_comparables_and_each_review_counts_once(org, town):
    say(town, "1", 10, ("noise", "negative"), text="We stayed. Bad noise.")
    say(town, "1", 10, ("bed", "positive"))
    add(org, "Inn", says=["-comfort/noise"], listing="1")  # The market has this one too.
    add(org, "Inn", says=["-room/bathroom"], listing="1")
    say(town, "2", 2, ("noise", "negative"), text="<b>Loud</b>")
    say(town, "2", 38, ("bed", "positive"), ("breakfast", "positive"), text="<b>Good</b>")
    say(town, "3", 9, ("noise", "negative"))
    offer, other = (Listing.objects.get(external_id=id) for id in "12")

    guests = compare_guests(offer, [other])
    assert (guests.own_reviews, guests.their_reviews) == (21, 40)
    noise = guests.weaknesses[0]
    assert (noise.topic, noise.own.hits, noise.theirs.hits) == ("noise", 10, 2)
    assert {row.topic for row in guests.weaknesses} == {"noise", "bed", "breakfast"}
    assert not guests.strengths

    part = Template("{% load market_parts %}{% guests_compared offer comparables %}")
    page = part.render(Context({"offer": offer, "comparables": [Comparable(other, None, True)]}))
    assert "48% of your guests complain, against 5% of theirs." in page and "<b>" not in page


def test_a_new_own_topic_counts_on_both_sides_without_a_new_reading(org, town, drain, monkeypatch):
    text = "The sauna was cold."
    say(town, "1", 10, text=text)
    say(town, "2", 40, text=text)
    opinion = {"aspect": "facilities", "polarity": "negative", "start": 0, "end": len(text) - 1}
    MarketReview.objects.update(opinions=[opinion])
    monkeypatch.setattr(jobs, "_read", None)
    offer, other = (Listing.objects.get(external_id=id) for id in "12")

    def complaints():
        rows = compare_guests(offer, [other]).complaints
        return [(row.topic, row.own.hits, row.theirs.hits) for row in rows]

    save_topic(org, None, {"name": "Sauna", "aspect": "facilities", "keywords": ["sauna"]})
    assert complaints() == [("Sauna", 10, 40)]
    drain()
    assert MarketReview.objects.filter(own_topics__0__topic="Sauna").count() == 50
    assert complaints() == [("Sauna", 10, 40)]
    delete_topic(org, KeywordTopic.objects.get().pk)
    assert complaints() == []
    drain()
    assert not MarketReview.objects.filter(own_topics__0__isnull=False).exists()


@pytest.mark.parametrize(("corrections", "unread"), [(0, 0), (4, 3)])
def test_an_own_model_that_has_learnt_corrections_rereads_its_language(
    org, town, corrections, unread
):
    say(town, "2", 3)
    say(town, "3", 2)
    MarketReview.objects.filter(listing="3").update(language="zh")
    card = {"corrections": {"en": {"count": corrections}}}
    activate(org, register(org, "sentiment", "1", b"weights", card), ["en"])
    assert unread_reviews(town).count() == unread
    roll_back(org)
    assert not unread_reviews(town).exists()


def test_reviews_from_other_sites_are_shown_but_prove_no_difference(org, town):
    add(org, "Inn", says=["-comfort/noise"], date="2024-06-01")
    say(town, "2", 40, ("bed", "positive"))
    offer, other = (Listing.objects.get(external_id=id) for id in "12")
    guests = compare_guests(offer, [other])
    assert guests.is_of_hotel and guests.complaints[0].own.hits == 1 and not guests.weaknesses


def monthly(factors, years=range(2018, 2024)):
    """Return the counts of a market that grows by 4% a month."""
    return {
        f"{year}-{month:02}": round(
            100 * 1.04 ** (12 * (year - 2018) + month) * factors.get(month, 1)
        )
        for year in years
        for month in range(1, 13)
    }


def test_seasons_leave_out_growth_and_one_odd_year():
    assert not [month for month in seasons_of(monthly({2: 28 / 30.4})) if month.season]
    counts = monthly({1: 1.5, 2: 28 / 30.4, 7: 0.6}) | {"2020-04": 0, "1970-01": 1}
    months = seasons_of(counts)
    assert {month.number: month.season for month in months if month.season} == {
        1: "busy",
        7: "quiet",
    }
    assert months[0].index == pytest.approx(1.47, abs=0.06)
    assert seasons_of(monthly({}, [2022, 2023])) == seasons_of({}) == []
