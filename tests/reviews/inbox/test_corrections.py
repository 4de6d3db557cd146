"""Editors add, remove and change findings, and that holds wherever the review is read."""

import pytest

from hotelplatform.events.models import Event
from hotelplatform.hotels.models import Hotel
from reviews.inbox.correcting import text_digest
from reviews.models import Alert, Handling, Review, Score
from reviews.results.editing import Correction, Lists, corrected
from reviews.results.fields import review_fields
from reviews.results.findings import retag
from reviews.results.queries import reviews_with_scores
from reviews.results.quoting import clauses_around, place_of
from reviews.storing.merging import merge_hotels
from tests.figures import add, days_ago

WAIT = "We waited an hour for the key."


@pytest.fixture
def browser(org, login):
    return login(org, "editor")


@pytest.fixture
def send(browser):
    def send(review, quote, headers=None, **fields):
        start = review.full_text.index(quote)
        form = {"was_text": text_digest(review), "clause": f"{start}-{start + len(quote)}"}
        address = f"/reviews/{review.pk}/correct/"
        return browser.post(address, form | fields, headers=headers, follow=True)

    return send


@pytest.fixture
def result(org):
    return lambda review: review_fields(reviews_with_scores(org).get(pk=review.pk))


def tags(review):
    return set(filter(None, Score.objects.get(review=review).tags.split("|"))) - {"c"}


def undo_all(browser, review):
    for correction in browser.get(f"/reviews/{review.pk}/").context["panel"].corrections:
        browser.post(f"/reviews/{review.pk}/correct/", {"undo": correction.id})


def test_an_added_problem_holds_everywhere_until_it_is_undone(org, browser, send, partner):
    [review] = add(org, "Inn", text=WAIT)
    for _ in range(2):
        send(review, WAIT, add="problem:check_in")
        assert len(Handling.objects.get().corrections) == 1
        assert Event.objects.filter(type=Event.Type.REVIEWS_CHANGED).count() == 1
    assert tags(review) == {"pcheck_in", "-service", "t-service/check_in"}
    [listed] = partner(org).get("/api/v1/reviews/?problem=check_in").json()["results"]
    assert listed["problems"] == [{"problem": "check_in", "start": 0, "end": 30, "quote": WAIT}]
    assert listed["corrected"]
    page = browser.get(f"/hotels/{review.hotel_id}/reviews/?problem=check_in").text
    assert f'<mark class="negative">{WAIT}</mark>' in page
    assert '<span class="tag negative">Slow check-in or check-out</span>' in page

    undo_all(browser, review)
    assert tags(review) == set()
    assert not partner(org).get("/api/v1/reviews/").json()["results"][0]["corrected"]


def edited(*edits):
    """Name all that holds in a clause after the edits, each of which is "remove>add"."""
    corrections = [Correction("words", 0, *edit.split(">")) for edit in edits]
    lists = corrected(Lists([], [], [], []), corrections)
    return lists.held_in((0, 5)) | {f"{t['polarity']}/{t['topic']}" for t in lists.topics}


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        (">problem:wifi negative:facilities>", ""),
        (">problem:wifi problem:wifi>", ""),
        (">problem:breakfast_price negative:value>", ""),
        (">problem:wifi problem:wifi>problem:tv", "problem:tv negative:room negative/tv"),
        (">problem:wifi problem:wifi>positive:facilities", "positive:facilities positive/wifi"),
        (">problem:bed >problem:noise problem:noise>", "problem:bed negative:comfort negative/bed"),
        (">problem:tv >problem:wifi negative:facilities>", "problem:tv negative:room negative/tv"),
        (">positive:room >problem:tv problem:tv>", "positive:room"),
        (">negative:food >problem:other", "negative:food problem:other"),
        (">negative:food >problem:other negative:food>", ""),
        (">urgent:theft", "urgent:theft problem:other negative:service"),
        (">urgent:pests urgent:pests>", "problem:insects negative:cleanliness negative/insects"),
    ],
)
def test_findings_stay_consistent(edits, expected):
    assert edited(*edits.split()) == set(expected.split())


def test_a_change_holds_when_another_model_cuts_the_clause_elsewhere(org, send, result):
    [review] = add(org, "Inn", problems=["wifi", "pool"])
    send(review, "Trouble with wifi.", remove="problem:wifi", add="problem:tv")
    score = Score.objects.get()
    for clause in (score.problems[0], score.opinions[0], score.topics[0]):
        clause["start"] += len("Trouble ")
    score.save()
    retag([review.pk])
    assert [clause["problem"] for clause in result(review)["problems"]] == ["tv", "pool"]
    assert [clause["topic"] for clause in result(review)["topics"]] == ["tv", "pool"]


def test_an_added_flag_reopens_the_review_and_raises_an_alert(org, browser, send):
    [review] = add(org, "Inn", 1, days_ago(1), text=WAIT)
    browser.post(f"/reviews/{review.pk}/handle/", {"move_to": "done"})
    send(review, WAIT, add="urgent:security")
    assert [row.pk for row in browser.get("/inbox/?sentiment=urgent").context["page"]] == [
        review.pk
    ]
    assert Alert.objects.get().details == {"matters": ["security"]}
    assert WAIT in browser.get("/alerts/").text
    send(review, WAIT, remove="urgent:security", add="urgent:theft")
    assert Alert.objects.get().details == {"matters": ["theft"]}
    undo_all(browser, review)
    assert not Alert.objects.exists()
    assert not browser.get("/inbox/").context["page"]


def test_a_flag_added_after_a_false_alarm_is_the_only_one(org, browser, send, result):
    [review] = add(org, "Inn", text=WAIT, urgent="pests")
    browser.post(f"/reviews/{review.pk}/handle/", {"is_false_alarm": "true"})
    send(review, WAIT, add="urgent:theft")
    assert [flag["matter"] for flag in result(review)["urgent"]] == ["theft"]
    browser.post(f"/reviews/{review.pk}/handle/", {"is_false_alarm": "true"})
    assert result(review)["urgent"] == []


def test_it_follows_its_words_through_rescoring(send, result, import_reviews, run):
    def arrive(text):
        import_reviews(f"id,hotel,text\nab,Inn,{text}\n")
        run("score")
        return Review.objects.get()

    def injuries(review):
        return [flag["quote"] for flag in result(review)["urgent"] if flag["matter"] == "injury"]

    send(arrive(f"Nice pool. {WAIT}"), WAIT, add="urgent:injury")
    review = arrive("We left early. we waited an hour  for the KEY!")
    assert injuries(review) == ["we waited an hour  for the KEY!"]
    assert "!injury" in tags(review)
    review = arrive("We left early.")
    assert (injuries(review), result(review)["corrected"]) == ([], False)


def test_merging_hotels_keeps_the_corrections_of_both_copies(send, import_reviews, run, result):
    import_reviews(f"hotel,text\nInn,Nice. {WAIT}\nOld Inn,Nice.  {WAIT}\n")
    run("score")
    kept, copy = Review.objects.order_by("pk")
    send(kept, WAIT, add="problem:sockets")
    send(copy, WAIT, add="problem:accessibility")
    merge_hotels(Hotel.objects.get(name="Old Inn"), Hotel.objects.get(name="Inn"))
    assert Review.objects.get() == kept
    assert {"psockets", "paccessibility"} <= tags(kept)
    quotes = {clause["problem"]: clause["quote"] for clause in result(kept)["problems"]}
    assert quotes["accessibility"] == WAIT


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"was_text": 1}, "words have changed"),
        ({"clause": "5-900"}, "Choose the words"),
        ({"clause": "9-2"}, "Choose the words"),
        ({"clause": ""}, "The words that say it: "),
        ({"add": "problem:ghosts"}, "valid choice"),
        ({"remove": "problem:ghosts"}, "Someone has just corrected"),
    ],
)
@pytest.mark.parametrize("headers", [None, {"HX-Request": "true"}])
def test_a_bad_form_says_why_and_stores_nothing(org, send, fields, said, headers):
    [review] = add(org, "Inn", text=WAIT)
    assert send(review, WAIT, headers, **{"add": "problem:tv"} | fields).text.count(said) == 1
    assert not Handling.objects.exists()


def test_a_viewer_sees_the_findings_but_no_form(org, login):
    [review] = add(org, "Inn", says=["+food"], problems=["wifi"])
    page = login(org, "viewer").get(f"/reviews/{review.pk}/")
    labels = [finding.label for finding, _ in page.context["panel"].findings]
    assert labels == ["Praise: Food", "Poor Wi-Fi"]
    assert "/correct/" not in page.text


def test_clauses_are_cut_where_the_model_cut_them_too():
    text = "nice bed slow wifi. Good tea!"
    spans = clauses_around(text, [(9, 19)])
    assert [text[slice(*span)] for span in spans] == ["nice bed", "slow wifi.", "Good tea!"]


def test_words_are_found_again_despite_markup_and_at_the_nearest_place():
    assert place_of("B&B was cold", 0, "Hi. B&amp;B was <b>cold</b>") == (4, 23)
    assert place_of("很吵", 9, "很吵。早餐不错，晚上很吵") == (10, 12)
    assert place_of("It was clean.", 0, "It was not clean.") is None
