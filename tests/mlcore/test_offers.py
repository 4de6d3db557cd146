import datetime as dt
import random
from dataclasses import replace

import numpy as np
import pytest

from mlcore.embedding import TextEmbedder
from mlcore.errors import UserError
from mlcore.graph.offer import Offer
from mlcore.graph.queries import draw_facts
from mlcore.offers.model import OfferModel
from mlcore.offers.outcomes import Outcome
from mlcore.offers.training import train
from tests import tiny


@pytest.fixture(scope="module")
def embedder(tiny_encoder):
    return TextEmbedder(tiny_encoder)


def outcome(visited, highly_rated):
    return Outcome(review_count=5, reviews_last_year=int(visited), rating=5 if highly_rated else 4)


def coins(count, seed):
    rng = random.Random(seed)
    return [rng.random() < 0.5 for _ in range(count)]


@pytest.fixture(scope="module")
def learnt(embedder):
    """A market where an amenity decides visits, and the description decides ratings."""
    sides = list(zip(coins(300, 0), coins(300, 1), strict=True))
    offers = [
        Offer(str(n), description="lovely" if fine else "dirty", amenities=["Pool"] * pool)
        for n, (pool, fine) in enumerate(sides)
    ]
    return offers, train(offers, [outcome(*side) for side in sides], embedder)


def test_facts_come_back_from_the_graph():
    offer = Offer(
        "a b>",
        name="Home in Leeds · ★4.78 · 2 beds",
        description="Bright &amp; airy.<br /><b>Top</b> floor",
        neighbourhood='St "Paul" <x>',
        room_type="Private room",
        price=80.5,
        bedrooms=0,
        latitude=-33.9,
        instant_bookable=False,
        amenities=["Wifi", "WIFI", "热水"],
    )
    facts, bare = draw_facts([offer, Offer("a b>")])
    assert facts.text == "Home in Leeds · 2 beds Bright & airy. Top floor"
    assert facts.numbers == {"price": 80.5, "bedrooms": 0, "latitude": -33.9, "instant_bookable": 0}
    assert facts.tags == {
        "amenity=wifi",
        "amenity=热水",
        "room_type=Private room",
        'neighbourhood=St "Paul" <x>',
    }
    assert (bare.text, bare.numbers, bare.tags) == ("", {}, set())


@pytest.mark.parametrize(
    "name", ["Loft · ★New · 1 bed", "Loft · ★5.0 · 1 bed", "Loft / *4.38 · 1 bed"]
)
def test_a_rating_in_the_name_is_no_feature(name):
    assert draw_facts([Offer("1", name=name)])[0].text == "Loft · 1 bed"


@pytest.mark.parametrize(
    ("given", "visit", "rating"),
    [
        (Outcome(0, 0), None, None),
        (Outcome(2, 0, rating=5), False, None),
        (Outcome(3, 1, rating=4.8), True, True),
        (Outcome(3, None, dt.date(2019, 1, 1), dt.date(2020, 8, 1), 4.79), False, False),
        (Outcome(3, None, dt.date(2020, 1, 1), dt.date(2020, 8, 1)), True, None),
    ],
)
def test_labels(given, visit, rating):
    assert given.labels() == {"visit": visit, "rating": rating}


def test_both_the_graph_and_the_text_are_used(learnt):
    _, trained = learnt
    assert trained.metrics["visit"]["auc"] > 0.95
    assert trained.metrics["rating"]["auc"] > 0.95


def test_a_saved_model_predicts_what_training_did(learnt, embedder):
    offers, trained = learnt
    assert (
        OfferModel.from_bytes(trained.model.to_bytes()).predict(offers, embedder) == trained.chances
    )


def test_another_encoder_is_refused(learnt, tmp_path):
    offers, trained = learnt
    with pytest.raises(UserError, match="another text encoder"):
        trained.model.predict(offers, TextEmbedder(tiny.make_encoder(tmp_path, seed=1)))


def test_a_hosts_look_alike_listings_do_not_flatter_the_model(embedder):
    luck = coins(100, 2)
    prices = random.Random(3).sample(range(1000), 100)
    offers = [Offer(str(n), host_id=str(n % 100), price=prices[n % 100]) for n in range(1000)]
    trained = train(offers, [outcome(luck[n % 100], n % 2) for n in range(1000)], embedder)
    low, high = trained.metrics["visit"]["auc_interval"]
    assert low < 0.55
    assert high < 0.75


def test_a_missing_price_says_nothing(embedder):
    visited, rng = coins(1000, 4), random.Random(5)
    offers = [
        Offer(str(n), price=rng.uniform(50, 150) if one else None) for n, one in enumerate(visited)
    ]
    trained = train(offers, list(map(outcome, visited, coins(1000, 6))), embedder)
    priced = [replace(offers[n], price=rng.uniform(50, 150)) for n in range(1000)]
    unpriced = [replace(offer, price=None) for offer in priced]
    with_price, without = (
        np.mean([one.visit for one in trained.model.predict(some, embedder)])
        for some in (priced, unpriced)
    )
    assert abs(with_price - without) < 0.1


@pytest.mark.parametrize(("count", "message"), [(199, "Too few listings"), (200, "too alike")])
def test_a_market_that_cannot_teach_is_refused(embedder, count, message):
    with pytest.raises(UserError, match=message):
        train([Offer(str(n)) for n in range(count)], [outcome(True, True)] * count, embedder)
