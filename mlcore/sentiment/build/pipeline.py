"""Trains the network and the n-grams, calibrates them together, and saves them."""

import random
from dataclasses import asdict, replace
from pathlib import Path

import torch

from mlcore.inference.encoder import load_encoder
from mlcore.sentiment.build.calibration import calibrate
from mlcore.sentiment.build.examples import TrainingData
from mlcore.sentiment.build.training import Recipe, new_network, train
from mlcore.sentiment.datasets import LANGUAGES, read_reviews
from mlcore.sentiment.model import SentimentModel
from mlcore.sentiment.ngrams import Ngrams
from mlcore.sentiment.own.recipe import make_recipe
from mlcore.sentiment.own.splits import Splits
from mlcore.sentiment.own.trainer import fit_ngrams
from mlcore.training.fitting import Tracker

CREDITS = [
    "Chinese reviews: Tan Songbo's ChnSentiCorp, and online_shopping_10_cats, "
    "from SophonPlus/ChineseNlpCorpus",
    "Recent Chinese reviews: 15968865116/CtripHotelComment, labelled by the guests' ratings",
    "English reviews: Hongning Wang et al., LARA, labelled by the guests' ratings",
    "Aspects: Chebolu et al., OATS; Wu et al., M-ABSA",
    "More aspects: model-labelled passages of the above, and synthetic short reviews",
]


def build(
    data: Path, labels: Path, out: Path, base: str, recipe: Recipe, checkpoints: Path | None = None
) -> None:
    encoder = load_encoder(base, num_hidden_layers=recipe.layers)
    source = TrainingData(data, labels, random.Random(recipe.seed))
    epochs = [source.for_network(epoch) for epoch in range(recipe.epochs)]
    network = new_network(encoder, recipe)
    train("main", encoder, network, epochs, recipe, checkpoints)
    # Smaller steps, and so more of them, at a gentler rate.
    gentle = replace(
        recipe,
        learning_rate=recipe.learning_rate * 0.6,
        tokens_per_step=recipe.tokens_per_step // 2,
    )
    train("finishing", encoder, network, [source.for_finishing()], gentle, checkpoints)

    held_out = [r for language in LANGUAGES for r in read_reviews(data, language, "validation")]
    splits = Splits(source.for_ngrams(), held_out, [])
    ngrams = Ngrams.untrained(list({review.text for review in splits.train}))
    fit_ngrams(ngrams, splits, make_recipe(seed=recipe.seed), Tracker())

    model = SentimentModel(encoder, network, ngrams, {}, torch.float32)  # Less rounds the weights.
    model.calibrations = calibrate(model, data)
    about = {
        "base": base,
        "recipe": asdict(recipe),
        "credits": CREDITS,
        "terms": "Most of the training data states no licence. None of it is distributed here.",
    }
    model.save(out, about)
