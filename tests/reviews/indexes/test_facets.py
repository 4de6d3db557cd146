"""The index of facets makes no difference to what filters find, whatever has changed since."""

import datetime as dt
import random
from contextlib import suppress

import pytest

from hotelplatform.hotels.models import Hotel
from mlcore.errors import UserError
from reviews.inbox.services import handle
from reviews.indexes import candidates, reading, segments
from reviews.indexes.candidates import candidates_for
from reviews.indexes.facets import clues_for
from reviews.models import SEGMENT_BITS, Review, SearchSegment
from reviews.results.active_models import activate
from reviews.results.filtersets import PageSearchFilters, PeriodFilters
from reviews.results.queries import SENTIMENTS, reviews_with_scores
from reviews.storing.erasing import erase_review
from tests.figures import add, days_ago
from tests.reviews.indexes.test_lists import Changes

SPAN = 1 << SEGMENT_BITS
NOW = dt.timedelta()


@pytest.fixture(autouse=True)
def small_segments(monkeypatch):
    monkeypatch.setattr(segments, "MIN_REVIEWS", 2)
    monkeypatch.setattr(candidates, "FEW", -1)
    monkeypatch.setattr(candidates, "FIRST_SEGMENTS", 1)
    segments._add_segments.cache_clear()


@pytest.fixture
def reviews(org):
    """Return reviews in five ranges of ids. Neither the third nor the last gets an index."""
    rng, made = random.Random(0), []
    for number, count in enumerate((8, 8, 1, 8, 3)):
        for place in (0, SPAN - 1, *range(1, 7))[:count]:
            made += add(
                org,
                rng.choice(["Inn", "Lodge"]),
                date=rng.choice([None, days_ago(1), days_ago(2), days_ago(200)]),
                pk=(100 + number) * SPAN + place,
                positive=rng.choice([True, False, False]),
                urgent=rng.choice(["", "", "pests"]),
                source=rng.choice(["", "Über", "Agoda"]),
                text=rng.choice(["We stayed.", "A rat ran by."]),
                **rng.choice([{}, {"rating": 2}, {"reply": "Thanks"}]),
                **rng.choice([{}, {"says": ["-room", "+food"]}, {"problems": ["wifi"]}]),
            )
    return sorted(made, key=lambda review: review.pk)


def filters():
    return [
        *({"sentiment": name} for name in SENTIMENTS),
        *({"source": name} for name in ("üBER", "-", "nowhere")),
        *({"answered": answer} for answer in ("true", "false")),
        *({"problem": name} for name in ("wifi", "parking")),
        *({"language": "en"}, {"language": "fr"}, {"rated": True}, {"open": True}),
        *({"aspect": "room"}, {"aspect": "room", "polarity": "positive"}),
        *({"polarity": "negative"}, {"aspect": "room", "topic": "Sauna"}),
        *({"start": days_ago(1)}, {"end": days_ago(2)}, {"start": days_ago(0)}),
        {"start": days_ago(199), "end": days_ago(2)},
        {"q": "rat", "sentiment": "negative", "source": "agoda"},
    ]


def found_and_candidates(org, given):
    found = reviews_with_scores(org, with_expiring=True)
    for filter_set in (PeriodFilters, PageSearchFilters):
        found = filter_set.of_checked(given).filter_queryset(found)
    return set(found.values_list("pk", flat=True)), candidates_for(org, clues_for(given))


def test_a_fresh_index_holds_exactly_what_each_filter_finds(org, reviews):
    segments.build_search_index()
    for given in filters():
        found, left = found_and_candidates(org, given)
        assert list(left.bitmaps) == [100, 101, 103]
        assert set(left.ids()) == {pk for pk in found if pk // SPAN in left.bitmaps}, given
    inn = Hotel.objects.get(name="Inn").pk
    at_inn = [r.pk for r in reviews if r.hotel_id == inn and r.pk // SPAN in left.bitmaps]
    assert list(candidates_for(org, clues_for({}, [inn, inn + 128])).ids()) == at_inn


def test_no_change_hides_a_review_from_a_filter(org, reviews, drain, monkeypatch):
    monkeypatch.setattr("hotelplatform.registry.services.read_model_file", lambda version: b"")
    changes = Changes(org, random.Random(1), drain)
    steps = [changes.handle, changes.correct, changes.finish, changes.reply, changes.edit_topic]
    steps += [changes.erase, changes.merge, lambda: activate(org, changes._version, ["en"])]
    for step in steps:
        segments.build_search_index(NOW)
        with suppress(UserError):
            step()
        for given in filters():
            found, left = found_and_candidates(org, given)
            assert all(pk in left for pk in found), (step, given)
    segments.build_search_index(NOW)
    assert candidates_for(org, clues_for({"status": "scored"})).bitmaps == {100: 0, 101: 0, 103: 0}


def test_a_list_is_counted_rightly_whatever_the_index_holds(org, reviews):
    def count():
        size = candidates.list_sizes(org, ["unanswered", "urgent"])["unanswered"]
        assert size == reading.entries_on(org, "unanswered").count()
        return size

    before, waiting = count(), reading.entries_on(org, "unanswered").order_by("review")
    segments.build_search_index()
    assert count() == before
    handle(waiting.first().review, state="done")
    assert count() == before - 1
    erase_review(waiting.first().review)
    assert count() == before - 2


def test_a_changed_review_stays_a_candidate_until_its_segment_is_quiet(org, reviews):
    def french():
        return list(candidates_for(org, clues_for({"language": "fr"})).ids())

    segments.build_search_index()
    handle(reviews[0], state="done")
    segments.build_search_index()
    assert french() == [reviews[0].pk]
    overtaken = SearchSegment.objects.get(number=100)
    handle(reviews[1], state="done")
    segments._index_facets(overtaken)
    assert french() == [reviews[0].pk, reviews[1].pk]
    segments.build_search_index(NOW)
    assert french() == []


def test_the_api_pages_alike_in_both_directions_with_and_without_the_index(org, reviews, partner):
    client = partner(org)

    def walk(query):
        pages, address = [], f"/api/v1/reviews/?limit=3&{query}"
        for link in ("next", "previous"):
            while True:
                body = client.get(address).json()
                pages.append([review["id"] for review in body["results"]])
                if not body[link]:
                    break
                address = body[link]
        return pages

    queries = ["sentiment=positive", "q=rat&answered=false", "status=pending", "source=agoda"]
    before = list(map(walk, queries))
    from_agoda = [review.pk for review in reviews if review.source == "Agoda"]
    assert [pk for page in before[-1][: len(before[-1]) // 2] for pk in page] == from_agoda
    segments.build_search_index()
    assert list(map(walk, queries)) == before


@pytest.mark.parametrize("looked_up", [0, 100])
def test_the_inbox_lists_alike_with_and_without_the_index(
    org, reviews, login, monkeypatch, looked_up
):
    monkeypatch.setattr(reading, "MAX_LOOKED_UP", looked_up)
    browser = login(org)

    def listed(query):
        return [review.pk for review in browser.get(f"/inbox/?{query}").context["page"]]

    queries = ["q=rat", "state=done", "sentiment=urgent&state=all", "tab=unanswered&q=we"]
    before = list(map(listed, queries))
    rats = set(Review.objects.filter(text__contains="rat").values_list("pk", flat=True))
    assert before[0] == [pk for pk in listed("") + listed("page=2") if pk in rats] != []
    monkeypatch.setattr(reading, "FIRST_ENTRIES", 2)
    segments.build_search_index()
    assert list(map(listed, queries)) == before
