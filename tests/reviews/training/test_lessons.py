"""An own model repeats editors' corrections on similar clauses, and on no others."""

import io
import json
import zipfile

import pytest

from mlcore.sentiment.own.lessons import Lesson, Lessons
from mlcore.sentiment.own.model import OwnModel
from reviews.inbox.correcting import correct
from reviews.models import Handling, Review
from tests.tiny import tagged_reviews

COMMON = ["the room was fine", "the bed was soft", "it was all we had", "we slept all night"] * 20
PUMP, NOISE = "The heat pump rattled all night", ("", "problem:noise_equipment")


def edits(lessons, text, found=()):
    return Lessons.fit(lessons, COMMON).edits_for([(text, set(found))])[0]


def taught(text, edit=NOISE):
    return Lesson.of(text, "en", {edit[0]} - {""}, {edit[1]} - {""}, [edit])


def test_one_lesson_reaches_only_clauses_that_say_the_same():
    lessons = [taught(PUMP), taught("热泵整晚嗡嗡响")]
    assert edits(lessons, "Heat pump rattled all night!") == [NOISE]
    assert edits(lessons, "熱泵整晚嗡嗡響") == [NOISE]
    assert edits(lessons, "The heat pump never rattled") == []
    assert edits(lessons, "The heat pump purred all night", ["positive:room"]) == []
    assert edits(lessons, "The room was fine all night") == edits(lessons, "...") == []


def test_lessons_that_agree_reach_further():
    lessons, new = [taught(PUMP), taught("A droning heat pump")], "Heat pump kept humming"
    assert (edits(lessons[:1], new), edits(lessons, new)) == ([], [NOISE])
    assert edits(lessons[:1] * 2, new) == []


def test_a_closer_clause_that_was_left_alone_overrules_a_lesson():
    left = Lesson.of("The heat pump ran all night", "en", set(), set(), [])
    agreeing = [taught(PUMP), taught("A droning heat pump")]
    assert edits(agreeing, "The heat pump ran all night") == [NOISE]
    assert edits([*agreeing, left], "The heat pump ran all night") == []


def test_only_the_same_words_lose_an_urgent_flag():
    removal = ("urgent:theft", "")
    lessons = [taught("Minibar prices are daylight robbery", removal)]
    assert edits(lessons, "minibar prices are daylight robbery!", removal[:1]) == [removal]
    assert edits(lessons, "Minibar robbery in daylight", removal[:1]) == []


def test_a_file_without_lessons_loads():
    old = io.BytesIO()
    stored = zipfile.ZipFile(io.BytesIO(OwnModel.untrained().to_bytes()))
    about = json.loads(stored.read("model.json"))
    with zipfile.ZipFile(old, "w") as archive:
        kept = {name: about[name] for name in ("format", "recipe", "blend")}
        archive.writestr("model.json", json.dumps(kept))
        archive.writestr("weights.safetensors", stored.read("weights.safetensors"))
    model = OwnModel.from_bytes(old.getvalue())
    assert (model.lessons, model.log_odds(["Fine."], [1.5])) == (Lessons(), [1.5])


@pytest.mark.parametrize("rated", [20, 200])
def test_training_learns_corrections(
    rated, org, settings, tmp_path, import_reviews, run, lines, drain, exported, login
):
    settings.MEDIA_ROOT = tmp_path / "data"
    # The tiny model reads unknown words at random, so these differ only in what it cannot see.
    first, similar = "The heat pump rattled all night.", "the heat pump rattled all night."
    import_reviews([*tagged_reviews(rated), {"hotel": "Inn", "text": first, "rating": ""}])
    import_reviews(f"hotel,text\nInn,{similar}\n")
    run("score")
    correct(Review.objects.get(text=first), (0, len(first)), add="problem:sockets")

    def train():
        card = lines("train_sentiment", "--org=acme")[0]
        drain()
        return card, {row["text"]: row for row in exported()}

    before = {row["text"]: row for row in exported()}
    card, after = train()
    assert card["activated"] == ["en"]
    assert card["corrections"]["en"]["bundled_polarity"] == (rated == 20)
    learnt = {"problem": "sockets", "start": 0, "end": len(similar), "quote": similar}
    assert learnt in after[similar]["problems"] and learnt not in before[similar]["problems"]
    assert not after[similar]["corrected"]
    same = ["aspects", "topics", "problems", "urgent"] + ["sentiment"] * (rated == 20)
    for text in before.keys() - {similar}:
        assert [after[text][name] for name in same] == [before[text][name] for name in same]
    page = login(org).get(f"/models/{org.modelversion_set.get().pk}/").text
    assert "it has learnt 1 correction" in page

    assert train()[0]["activated"] == []
    if rated == 200:
        Handling.objects.all().delete()
        assert train()[1][similar]["problems"] == before[similar]["problems"]
