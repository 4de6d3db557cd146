"""Figures weigh a review's rating with its words, while its own sentiment stays the words'."""

from django.db.models import Q

from reviews.changes import relist
from reviews.figures.scored_reviews import read_scored_reviews
from reviews.inbox.services import handle
from reviews.models import Score
from reviews.results.active_models import active_models_of
from tests.figures import add

CASES = [  # The rating out of 10, the words' log-odds, what they say, and whether it is positive.
    (0, 9, [], False),
    (6, 9, ["+room"], False),
    (6.9, 9, [], False),
    (7, 0.1, ["-value"], True),
    (7, -0.1, [], False),
    (8, -2.9, ["-room"], True),
    (8, -3.1, ["-room"], False),
    (10, -5, ["-room"], True),
]


def counted(review):
    organisation = review.organisation
    rows = read_scored_reviews(organisation, active_models_of(organisation), Q(hotel=review.hotel))
    return {row.review: row.positive for row in rows}


def test_every_reader_weighs_a_rating_alike(org, login, partner):
    expected = {}
    for rating, log_odds, says, is_positive in CASES:
        [review] = add(org, "Inn", rating=rating, scale=10, says=says)
        review.scores.update(log_odds=log_odds)
        relist(org, [review.pk])
        expected[review.pk] = is_positive
    assert counted(review) == expected

    api, browser = partner(org), login(org)
    overall = api.get(f"/api/v1/hotels/{review.hotel_id}/sentiment/").json()["overall"]
    for side in ("positive", "negative"):
        ids = {pk for pk, is_positive in expected.items() if is_positive == (side == "positive")}
        listed = api.get("/api/v1/reviews/", {"counts_as": side}).json()["results"]
        assert {(row["id"], row["counts_as"]) for row in listed} == {(pk, side) for pk in ids}
        page = browser.get(f"/hotels/{review.hotel_id}/reviews/", {"sentiment": side})
        assert {shown.pk for shown in page.context["page"]} == ids
        assert overall[side] == len(ids)
    assert {shown.pk for shown in browser.get("/inbox/?state=all").context["page"]} == ids


def test_words_with_no_rating_are_read_with_the_prior(org):
    [review] = add(org, "Inn")
    review.scores.update(log_odds=-3)
    assert counted(review) == {review.pk: False}
    review.scores.update(log_odds=-1.5)
    assert counted(review) == {review.pk: True}


def test_a_reviews_own_sentiment_and_its_filter_go_by_the_words(org, partner, lines):
    [polite], _ = add(org, "Inn", rating=1), add(org, "Inn", rating=5, positive=False)
    [listed] = partner(org).get("/api/v1/reviews/?sentiment=positive").json()["results"]
    assert listed["id"] == polite.pk
    for row in (listed, lines("export_reviews", "--org=acme")[0]):
        assert (row["sentiment"]["label"], row["counts_as"]) == ("positive", "negative")


def test_a_correction_overrules_both(org):
    [low], [high] = add(org, "Inn", rating=1, positive=False), add(org, "Inn", rating=5)
    handle(low, label="positive"), handle(high, label="negative")
    assert counted(low) == {low.pk: True, high.pk: False}


def test_a_rating_does_not_count_until_the_words_are_scored(org, lines):
    [review] = add(org, "Inn", rating=1)
    Score.objects.all().delete()
    assert counted(review) == {review.pk: None}
    assert lines("export_reviews", "--org=acme")[0]["counts_as"] is None


def test_a_review_is_shown_and_handled_as_it_counts(org, login):
    add(org, "Inn", rating=3)
    page = login(org).get("/inbox/").text
    assert '<span class="tag negative">Negative</span>' in page
    assert "Correct to positive" in page
    assert 'name="move_to" value="done"' in page
