"""The shipped weights, on their real base. The first run downloads it."""

import pytest
from django.conf import settings

from mlcore.sentiment.card import BUNDLED
from mlcore.sentiment.model import SentimentModel
from mlcore.sentiment.results import label_of


@pytest.fixture(scope="module")
def model():
    return SentimentModel.load(BUNDLED, settings.ENCODER)


def test_the_weights_stay_small():
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) < 30_000_000


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("A charming hotel with kind staff. We loved every minute.", "positive"),
        ("Dirty, noisy and overpriced. The worst hotel I have stayed in.", "negative"),
        ("环境优美，老板很热情，下次还来", "positive"),
        ("服务态度好", "positive"),
        ("服务好环境好", "positive"),
        ("服务态度差", "negative"),
        ("又脏又吵，服务态度极差，再也不住了", "negative"),
        ("Chambre sale et personnel désagréable, à éviter.", "negative"),
    ],
)
def test_polarity(model, text, label):
    assert label_of(model.predict([text])[0].positive) == label


def test_opinions_quote_their_clause_at_the_end_of_a_long_review(model):
    text = "We drove up on Monday. " * 80 + "The location is superb. The manager was very rude."
    [analysis] = model.predict([text])
    assert [(o.aspect, o.polarity, text[o.start : o.end]) for o in analysis.opinions] == [
        ("location", "positive", "The location is superb."),
        ("service", "negative", "The manager was very rude."),
    ]
