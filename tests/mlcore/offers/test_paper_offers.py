import random

import pytest

from mlcore.errors import UserError
from mlcore.graph.knowledge import Knowledge
from mlcore.graph.offer import Offer
from mlcore.graph.outcome import Outcome
from mlcore.graph.queries import Facts
from mlcore.offers.paper import experiment
from mlcore.offers.paper.recipe import Recipe
from mlcore.offers.paper.sets import balanced_sets, graph_features, paper_labels


def test_rating_is_for_value_with_the_middle_dropped():
    values = [4.39, 4.4, 4.6, 4.61, None]
    assert paper_labels("rating", [Outcome(rating=5, value_rating=item) for item in values]) == {
        0: False,
        3: True,
    }
    assert paper_labels("rating", [Outcome(rating=item) for item in values]) == {0: False, 3: True}


@pytest.mark.parametrize(("rare", "held", "train"), [(10_000, 1800, 16_400), (500, 200, 600)])
def test_sets_are_balanced_and_apart(rare, held, train):
    sets = balanced_sets({at: at < rare for at in range(30_000)})
    parts = [sets.validation, sets.test, sets.train]
    assert list(map(len, parts)) == [held, held, train]
    assert len({at for part in parts for at in part}) == 2 * rare
    for part in [*parts, sets.sample(100, seed=1)]:
        assert 2 * sum(sets.labels[at] for at in part) == len(part)


def test_review_numbers_reach_only_the_rating_task():
    facts = [Facts(numbers={"price": price, "review_count": 1}) for price in (10, 20, 30, 90)]
    assert graph_features("visit", facts, [0, 1, 2]).tolist() == [[0], [0.5], [1], [1]]
    assert graph_features("rating", facts, [0, 1, 2]).shape == (4, 2)


def test_each_model_learns_from_what_it_is_given(tiny_encoder, tmp_path, monkeypatch):
    """An amenity decides visits, and the description decides ratings."""
    rng = random.Random(0)
    sides = [(rng.random() < 0.5, rng.random() < 0.5) for _ in range(320)]
    offers = [
        Offer(str(n), description="lovely" if fine else "dirty", amenities=["Pool"] * pool)
        for n, (pool, fine) in enumerate(sides)
    ]
    outcomes = [Outcome(5, int(pool), value_rating=4 + fine) for pool, fine in sides]
    recipe = Recipe(tiny_encoder, seeds=1, epochs=4, learning_rate=3e-3, head_rate=1e-3)

    def run():
        found = experiment.run_experiment(
            offers, outcomes, Knowledge.of_market([]), recipe, tmp_path
        )
        return {(item["task"], item["model"]): item["f1"] for item in found}

    f1 = run()
    blind = {("visit", "bert"), ("rating", "logistic")}
    assert max(f1[pair] for pair in blind) < 0.7
    assert min(f1[pair] for pair in f1.keys() - blind) > 0.95
    monkeypatch.delattr(experiment, "train_and_score")
    assert run() == f1


def test_a_small_market_is_refused(tmp_path):
    with pytest.raises(UserError, match="Too few listings"):
        next(
            experiment.run_experiment(
                [Offer("1")], [Outcome()], Knowledge.of_market([]), Recipe(), tmp_path
            )
        )
