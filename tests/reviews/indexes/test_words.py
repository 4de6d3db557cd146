"""The search index makes no difference to what a search finds, and forgets deleted words."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hotelplatform.common.searching import _cases
from reviews.indexes import segments
from reviews.indexes.candidates import candidates_for
from reviews.indexes.grams import grams_in, longest_grams
from reviews.indexes.words import word_clues
from reviews.models import SEGMENT_BITS, Review, SearchSegment, SearchShard
from reviews.storing.erasing import erase_review
from tests.figures import add, days_ago

SPAN = 1 << SEGMENT_BITS
LETTERS = "abiIİıßẞσςΣéÉ\u0307 ,，隔音差ホテル😀1"


def grams(text):
    return set(grams_in([text])[0].tolist())


@given(*[st.text(LETTERS, max_size=8)] * 3, st.randoms())
def test_a_text_has_the_grams_of_any_part_of_it_in_any_case(before, word, after, rng):
    recased = "".join(rng.choice(_cases(letter)) for letter in word)
    assert grams(word) <= grams(before + recased + after)
    assert all(set(longest_grams(part)) <= grams(word) for part in word.split())


@pytest.fixture(params=[2, 256], ids="common from {}".format)
def indexed(org, rival, monkeypatch, request):
    """Return reviews by text. They lie in two full ranges of ids and one that is still filling."""
    monkeypatch.setattr(segments, "MIN_REVIEWS", 2)
    monkeypatch.setattr("reviews.indexes.words.COMMON", request.param)
    segments._add_segments.cache_clear()
    ranges = [
        ["房间隔音很差", "BEDBUGS in the bed", "音乐隔壁"],
        ["隔音不错"],
        ["No bedbugs", "隔音"],
    ]
    reviews = {}
    for number, texts in enumerate([*ranges, ["隔音 and bedbugs"]]):
        for place, text in enumerate(texts):
            fields = {"pk": (100 + number) * SPAN + place, "text": text, "positive": False}
            [reviews[text]] = add(org, "Inn", 1, days_ago(1), **fields)
    for place in (8, 9):
        add(rival, "Other", pk=100 * SPAN + place, text="隔音 bedbugs")
    segments.build_search_index()
    return reviews


def candidates(org, text):
    found = Review.objects.of(org).filter(candidates_for(org, word_clues(text)).condition("pk"))
    return set(found.values_list("text", flat=True))


def test_only_indexed_reviews_without_the_word_are_ruled_out(org, indexed):
    unindexed = {"隔音不错", "隔音 and bedbugs"}
    assert candidates(org, "鳄鱼") == unindexed
    assert candidates(org, "隔音") == unindexed | {"房间隔音很差", "隔音"}
    assert candidates(org, "dbug") == unindexed | {"BEDBUGS in the bed", "No bedbugs"}
    assert candidates(org, "乐") == unindexed | {"音乐隔壁"}
    assert candidates(org, "bed") == unindexed | {"BEDBUGS in the bed", "No bedbugs"}
    assert candidates(org, "no") == unindexed | {"No bedbugs"}
    assert candidates(org, "x") == candidates(org, "rat") == unindexed


@pytest.mark.parametrize("search", ["隔音", "隔", "Bedbugs", "bed", "bedbugs 隔音", "鳄鱼", "%"])
def test_the_inbox_and_the_api_find_every_match(org, indexed, login, partner, search):
    wanted = search.lower().split()
    expected = {r.pk for text, r in indexed.items() if all(w in text.lower() for w in wanted)}
    page = login(org).get("/inbox/", {"q": search}).context["page"]
    assert {review.pk for review in page} == expected
    listed = partner(org).get("/api/v1/reviews/", {"q": search}).json()["results"]
    assert {review["id"] for review in listed} == expected


def test_a_reworded_review_is_found_by_its_new_words(org, indexed):
    indexed["音乐隔壁"].change({"text": "有鳄鱼"})
    assert "有鳄鱼" in candidates(org, "鳄鱼")
    segments.build_search_index()
    assert candidates(org, "鳄鱼") == {"有鳄鱼", "隔音不错", "隔音 and bedbugs"}


def test_a_deleted_reviews_words_leave_the_index_at_once(org, indexed):
    def is_stored():
        [clue] = word_clues("音乐")
        shards = SearchShard.objects.filter(clue.shards).values_list("number", "content")
        return any(clue.read(*shard) for shard in shards)

    assert is_stored()
    erase_review(indexed["音乐隔壁"])
    assert not is_stored()
    segments.build_search_index()
    assert not is_stored()
    assert "BEDBUGS in the bed" not in candidates(org, "隔音")


def test_a_build_that_a_deletion_overtakes_stores_nothing(org, indexed):
    erase_review(indexed["房间隔音很差"])
    segment = SearchSegment.objects.get(has_words=False)
    erase_review(indexed["音乐隔壁"])
    segments._index_words(segment)
    assert not SearchShard.objects.filter(segment=segment).exists()


def test_a_search_counts_only_a_few_pages_ahead(org, login):
    add(org, "Inn", 130, days_ago(1), positive=False)
    browser = login(org)
    first = browser.get("/inbox/?q=stayed").text
    assert "100+ reviews are waiting" in first and "Page 1 of 5+" in first
    assert "130 reviews are waiting" in browser.get("/inbox/?q=stayed&page=3").text
    assert len(browser.get("/inbox/?q=stayed&page=99").context["page"]) == 10
    assert "130 reviews are waiting" in browser.get("/inbox/").text
