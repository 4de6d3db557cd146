import json

import pytest
from django.core.management import CommandError

from hotelplatform.registry.models import ModelVersion
from hotelplatform.runs.models import Run
from mlcore.sentiment.prior import DEFAULT_PRIOR
from reviews.training import trainer
from tests.tiny import tagged_reviews


@pytest.fixture(autouse=True)
def data_folder(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "data"
    return settings.MEDIA_ROOT


@pytest.fixture
def train(org, lines):
    return lambda *arguments: lines("train_sentiment", "--org=acme", *arguments)[0]


@pytest.fixture
def activate(lines):
    return lambda argument: lines("activate_sentiment", "--org=acme", argument)[0]


def versions(rows):
    return {(row["language"], row["model_version"]) for row in rows}


def test_a_better_model_takes_over_its_language_and_can_be_rolled_back(
    import_reviews, train, activate, run, drain, exported, partner, org, data_folder
):
    import_reviews(tagged_reviews(200) + tagged_reviews(10, "zh"))
    run("score")
    before = exported()
    bundled = before[0]["model_version"]

    card = train()
    assert card["activated"] == card["languages"] == ["en"]
    assert card["comparison"]["en"]["against"] == bundled
    assert card["metrics"]["accuracy"] > card["comparison"]["en"]["active"]["accuracy"]
    assert sum(card["reviews"].values()) == 210
    assert card["curves"]["polarity"][0].keys() == {"step", "training_loss", "validation_loss"}
    assert versions(exported()) == {("en", None), ("zh", bundled)}  # Pending, and never mixed.
    assert not list(data_folder.glob("training/*/*"))

    drain()
    after = exported()
    assert versions(after) == {("en", card["version"]), ("zh", bundled)}
    for row in after[:200]:  # The words move each probability from the prior toward its rating.
        assert (row["sentiment"]["positive"] > DEFAULT_PRIOR) == (row["rating"] == 3)
    assert [row["aspects"] for row in after] == [row["aspects"] for row in before]
    hotel = org.hotel_set.get().pk
    summary = partner(org).get(f"/api/v1/hotels/{hotel}/sentiment/").json()
    assert summary["model_versions"] == {"en": card["version"], "zh": bundled}
    assert summary["model_version"] == card["version"]
    assert summary["overall"]["scored"] == summary["overall"]["reviews"] == 210

    assert activate("--rollback") == {"other": bundled}
    assert exported() == before
    with pytest.raises(CommandError, match="no activation to undo"):
        activate("--rollback")


def test_a_model_that_does_not_win_waits_for_the_owner(train, activate, lines, file):
    reviews = file(tagged_reviews(200))
    first, second = train(reviews)["version"], train(reviews)
    assert second["comparison"]["en"]["against"] == first
    assert second["activated"] == []
    assert activate(second["version"])["en"] == second["version"]
    assert [row["active_for"] for row in lines("sentiment_models", "--org=acme")] == [[], ["en"]]
    assert "en" not in activate("bundled")
    assert activate("--rollback")["en"] == second["version"]
    assert activate("--rollback")["en"] == first
    assert train(reviews, "--activate=always")["activated"] == ["en"]


def test_a_model_is_its_organisations_alone(train, file, rival, run, lines):
    version = train(file(tagged_reviews(200)))["version"]
    with pytest.raises(CommandError, match="has no model"):
        run("activate_sentiment", "--org=rival", version)
    run("import_reviews", "--org=rival", file(tagged_reviews(2)))
    run("score")
    assert lines("sentiment_models", "--org=rival") == []
    assert lines("export_reviews", "--org=rival")[0]["model_version"] not in (version, None)


def test_a_paper_model_trains_in_the_background_from_a_file_that_is_gone(
    train, file, drain, lines, tiny_encoder, import_reviews, exported
):
    path = file(tagged_reviews(200, "zh"))
    options = ("--preset=paper", "--architecture=cnn", f"--encoder={tiny_encoder}", "--epochs=1")
    started = train(path, *options, "--knowledge-masking", "--activate=always", "--background")
    path.unlink()
    import_reviews(tagged_reviews(2, "zh"))
    assert lines("sentiment_models", "--org=acme") == []
    drain()
    [card] = lines("sentiment_models", "--org=acme")
    assert (card["recipe"]["architecture"], card["recipe"]["max_tokens"]) == ("cnn", 32)
    assert card["curves"].keys() == {"masking", "polarity"}
    assert versions(exported()) == {("zh", card["version"])}
    finished = Run.objects.get(pk=started["run"])
    assert (finished.state, finished.done) == ("done", card["reviews"]["train"])


@pytest.fixture
def steps(monkeypatch):
    """The progress of each training step. `.at_12`, if set, is called on the twelfth."""

    class Steps(list):
        at_12 = None

    steps, report = Steps(), trainer.report_progress

    def spy(run, done, total):
        steps.append(done)
        if len(steps) == 12:
            steps.at_12()
        report(run, done, total)

    monkeypatch.setattr(trainer, "report_progress", spy)
    return steps


def interrupt():
    raise KeyboardInterrupt


def test_a_stopped_worker_resumes_on_the_reviews_it_began_with(
    import_reviews, train, steps, drain, lines
):
    import_reviews(tagged_reviews(200))
    train("--background")
    steps.at_12 = interrupt
    with pytest.raises(KeyboardInterrupt):
        drain()
    import_reviews(tagged_reviews(220))
    drain()
    assert sum(lines("sentiment_models", "--org=acme")[0]["reviews"].values()) == 200
    assert steps[12] == steps[10]  # The step after the checkpoint.


def test_after_ctrl_c_only_the_same_command_resumes(import_reviews, train, steps, drain, lines):
    import_reviews(tagged_reviews(200))
    steps.at_12 = interrupt
    with pytest.raises(KeyboardInterrupt):
        train()
    drain()
    assert lines("sentiment_models", "--org=acme") == []
    train()
    assert steps[12] == steps[10]


def test_a_cancelled_training_stops(train, file, steps, drain, lines, data_folder):
    started = train(file(tagged_reviews(200)), "--background")
    steps.at_12 = lambda: train("--cancel")
    drain()
    assert len(steps) == 12
    assert Run.objects.get(pk=started["run"]).error == "It was cancelled."
    assert lines("sentiment_models", "--org=acme") == []
    assert not list(data_folder.glob("training/*/*"))


def test_doing_a_finished_training_again_adds_nothing(train, file, org):
    train(file(tagged_reviews(200)))
    trainer.train_version(Run.objects.get(kind="train_sentiment"))
    assert ModelVersion.objects.of(org).count() == 1


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "0 positive and 0 negative"),
        (tagged_reviews(100), "Too few reviews.*50 positive and 50 negative"),
        (tagged_reviews(400)[::2], "one class only"),
        (tagged_reviews(20) * 20, "10 positive and 10 negative distinct"),
    ],
)
def test_too_little_is_refused_at_once(rows, message, import_reviews, train):
    if rows:
        import_reviews(rows)
    with pytest.raises(CommandError, match=message):
        train("--background")
    assert not Run.objects.exists()


@pytest.mark.parametrize(
    "words", [("negative", "Positive"), (0, 1), ("０", "１"), ("差评", "好评"), (False, True)]
)
def test_labels_as_people_write_them(words, train, file):
    rows = [{"review": r["text"], "Label": words[n % 2]} for n, r in enumerate(tagged_reviews(201))]
    card = train(file([*rows, {"review": "Fine", "Label": "neutral"}, {"review": "No label"}]))
    assert sum(card["reviews"].values()) == 201
    expected = train(file(tagged_reviews(201)))
    assert card["metrics"] == expected["metrics"]


def test_stars_under_a_label_header_are_not_read_as_labels(train, file):
    rows = [{"text": r["text"], "label": 1 + n % 5} for n, r in enumerate(tagged_reviews(200))]
    with pytest.raises(CommandError, match="--column rating=label"):
        train(file(rows))
    assert sum(train(file(rows), "--column=rating=label")["reviews"].values()) == 200


def test_a_neutral_zero_is_not_read_as_negative(train, file):
    rows = [{"text": r["text"], "label": n % 3 - 1} for n, r in enumerate(tagged_reviews(300))]
    with pytest.raises(CommandError, match="holds -1, 0, 1"):
        train(file(rows))


def test_our_own_export_can_be_trained_on(train, file, import_reviews, run):
    import_reviews(tagged_reviews(200))
    run("score")
    assert sum(train(file(run("export_reviews", "--org=acme")))["reviews"].values()) == 200


def test_a_missing_encoder_fails_the_run_and_leaves_no_reviews_on_disk(
    train, file, tmp_path, data_folder
):
    with pytest.raises(CommandError, match=r"Cannot load.*--encoder"):
        train(file(tagged_reviews(200)), f"--encoder={tmp_path}")
    assert Run.objects.get().state == "failed"
    assert not list(data_folder.glob("training/*/*"))


def test_a_damaged_model_scores_nothing(train, file, import_reviews, run, org, exported):
    train(file(tagged_reviews(200)))
    with ModelVersion.objects.of(org).get().file.open("wb") as stored:
        stored.write(json.dumps({}).encode())
    import_reviews(tagged_reviews(2))
    with pytest.raises(CommandError, match="damaged"):
        run("score")
    assert versions(exported()) == {("en", None)}
    with pytest.raises(CommandError, match="activate_sentiment bundled"):
        train(file(tagged_reviews(200)))
    run("activate_sentiment", "--org=acme", "bundled")
    assert train(file(tagged_reviews(200)))["activated"] == ["en"]
