"""Trains the network and the n-grams, calibrates them together, and saves them."""

import random
from dataclasses import asdict
from pathlib import Path

import torch

from mlcore.inference.encoder import load_encoder
from mlcore.sentiment.build.calibration import calibrate
from mlcore.sentiment.build.examples import TrainingData
from mlcore.sentiment.build.training import Recipe, new_network, train
from mlcore.sentiment.datasets import LANGUAGES, read_reviews
from mlcore.sentiment.model import Calibration, SentimentModel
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
    "Arabic and Vietnamese aspects: Al-Smadi et al., SemEval-2016 task 5; Nguyen et al., VLSP 2018",
    "Praise and complaints: Agerri et al., OpeNER; Barnes et al., SemEval-2022 task 10",
    "Liked and disliked boxes: Booking.com guests, from Jiashen Liu's 515K set",
    "Arabic reviews: CurroLanda/Booking-Review-Analysis, labelled by the guests' ratings",
    "Reviews in other languages: Inside Airbnb, Singapore, CC BY 4.0",
    "Problems, topics, urgent matters and more aspects: model-labelled passages of the above, "
    "and synthetic short reviews",
]


def build(
    data: Path, labels: Path, out: Path, base: str, recipe: Recipe, checkpoints: Path | None = None
) -> None:
    encoder = load_encoder(base, num_hidden_layers=recipe.layers)
    source = TrainingData(data, labels, random.Random(recipe.seed))
    network = new_network(encoder, recipe)
    passes = [source.for_polarity() for _ in range(recipe.polarity_passes)]
    train("polarity", encoder, network, passes, recipe, checkpoints)
    passes = [source.for_reading() for _ in range(recipe.reading_passes)]
    train("reading", encoder, network, passes, recipe, checkpoints)

    held_out = [
        review for language in LANGUAGES for review in read_reviews(data, language, "validation")
    ]
    splits = Splits(source.for_ngrams(), held_out, [])
    ngrams = Ngrams.untrained(list({review.text for review in splits.train}))
    fit_ngrams(ngrams, splits, make_recipe(seed=recipe.seed), Tracker())

    # On a GPU, a lower precision would round the weights before they are saved.
    model = SentimentModel(encoder, network, ngrams, Calibration(), torch.float32)
    model.calibration = calibrate(model, data, labels)
    about = {
        "base": base,
        "recipe": asdict(recipe),
        "credits": CREDITS,
        "terms": "Most of the training data states no licence. None of it is distributed here.",
    }
    model.save(out, about)
