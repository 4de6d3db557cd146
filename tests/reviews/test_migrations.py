import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from hotelplatform.accounts.models import Organisation
from hotelplatform.registry.models import ModelVersion
from mlcore.sentiment.prior import probability
from reviews.models import Review, Score
from tests.figures import add


def migrate(target=None):
    executor = MigrationExecutor(connection)
    return executor.migrate([target] if target else executor.loader.graph.leaf_nodes()).apps


@pytest.mark.django_db(transaction=True)
def test_stored_probabilities_survive_as_log_odds():
    old, stored = migrate(("reviews", "0001_initial")), [0.0, 0.2, 0.5, 0.97, 1.0]
    opinion = {"aspect": "food", "polarity": "negative", "start": 0, "end": 4}

    def create(model, **values):
        return old.get_model(model).objects.create(**values)

    owner = create("accounts.Organisation", slug="acme")
    hotel = create("hotels.Hotel", organisation=owner, name="Inn")
    version = create("registry.ModelVersion", name="first", card={})
    for positive in stored:
        review = create("reviews.Review", organisation=owner, hotel=hotel, identity=str(positive))
        values = {"review": review, "model_version": version, "opinions": [opinion]}
        create("reviews.Score", organisation=owner, positive=positive, **values)

    migrate()
    scores = Score.objects.order_by("pk")
    assert [probability(s.log_odds, 0.9) for s in scores] == pytest.approx(stored, abs=1e-6)
    assert [(s.opinions, s.topics, s.tags) for s in scores] == [([opinion], [], "|-food|c|")] * 5


@pytest.mark.django_db(transaction=True)
def test_what_is_not_the_guests_words_loses_its_score():
    owner = Organisation.objects.create(slug="acme")
    for text in ("No comment", "Nice bed.<br>Nice bath.", "Nice bed."):
        add(owner, "Inn", text=text)

    migrate(("reviews", "0010_index_fingerprints"))
    migrate()
    rows = Review.objects.order_by("pk").values_list("language", "scores__basis")
    assert [(language, basis and "kept") for language, basis in rows] == [
        ("", None),
        ("en", ""),
        ("en", "kept"),
    ]


@pytest.mark.django_db(transaction=True)
def test_a_review_keeps_its_newest_bundled_score_and_its_own_models():
    owner = Organisation.objects.create(slug="acme")
    [review], _ = add(owner, "Inn"), add(owner, "Inn")
    for name, organisation in (("own", owner), ("newer", None)):
        version = ModelVersion.objects.create(name=name, organisation=organisation, card={})
        review.scores.create(organisation=owner, model_version=version, log_odds=0, opinions=[])

    migrate(("reviews", "0016_row_numbers"))
    migrate()
    assert {score.model_version.name for score in review.scores.all()} == {"own", "newer"}
    assert Score.objects.count() == 3
