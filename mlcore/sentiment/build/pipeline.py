"""Trains the teachers, their student and the n-grams, calibrates the last two, and saves them."""

import random
from dataclasses import asdict
from pathlib import Path

import torch
from tqdm import tqdm

from mlcore.errors import UserError
from mlcore.inference.encoder import Encoder, load_encoder
from mlcore.inference.hardware import best_device, best_precision
from mlcore.sentiment.build.calibration import calibrate
from mlcore.sentiment.build.examples import TrainingData
from mlcore.sentiment.build.marks import Example
from mlcore.sentiment.build.recipe import Recipe
from mlcore.sentiment.build.steps import Step, draw_steps
from mlcore.sentiment.build.teaching import taught
from mlcore.sentiment.build.training import train
from mlcore.sentiment.build.unlabelled import Unlabelled
from mlcore.sentiment.datasets import LANGUAGES, read_reviews
from mlcore.sentiment.model import Calibration, SentimentModel
from mlcore.sentiment.network import SentimentNetwork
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
    "Teachers: XLM-RoBERTa base (Conneau et al., MIT) and the whole base model (Apache 2.0)",
    "Problems, topics, urgent matters and more aspects: model-labelled passages of the above, "
    "and synthetic short reviews",
]


def build(
    data: Path, labels: Path, out: Path, base: str, recipe: Recipe, checkpoints: Path | None = None
) -> None:
    encoder = load_encoder(base, num_hidden_layers=recipe.layers)
    source = TrainingData(data, labels)
    steps = draw_steps(encoder, source.labelled, recipe.labelled, recipe.seed)
    if recipe.teachers:
        teachers = [
            train_teacher(number, encoder, steps, recipe, checkpoints)
            for number in range(len(recipe.teachers))
        ]
        steps = student_steps(encoder, source, Unlabelled(data), recipe)
        steps = [taught(step, teachers, recipe.softening) for step in tqdm(steps, "teaching")]
    network = train("student", encoder, steps, recipe.student, recipe.seed, checkpoints)
    ngrams = train_ngrams(data, source, recipe)
    # On a GPU, a lower precision would round the weights before they are saved.
    model = SentimentModel(encoder, network, ngrams, Calibration(), torch.float32)
    model.calibration = calibrate(model, data, labels)
    model.save(
        out,
        {
            "base": base,
            "recipe": asdict(recipe),
            "credits": CREDITS,
            "terms": "Most of the training data states no licence. None of it is distributed here.",
        },
    )


def train_teacher(
    number: int, student: Encoder, steps: list[Step], recipe: Recipe, checkpoints: Path | None
) -> SentimentNetwork:
    name, settings = recipe.teachers[number]
    encoder, seed = load_encoder(name), recipe.seed + 1 + number
    if encoder.tokenizer.get_vocab() != student.tokenizer.get_vocab():
        raise UserError("A teacher must have the same vocabulary as the base model.")
    network = train(f"teacher-{number}", encoder, steps, settings, seed, checkpoints)
    network.encoder.to(best_precision(best_device()))
    return network


def student_steps(
    encoder: Encoder, source: TrainingData, unlabelled: Unlabelled, recipe: Recipe
) -> list[Step]:
    def draw(rng: random.Random) -> list[Example]:
        return source.labelled(rng) + unlabelled.draw(rng)

    return draw_steps(encoder, draw, recipe.taught, recipe.seed + 1)


def train_ngrams(data: Path, source: TrainingData, recipe: Recipe) -> Ngrams:
    held_out = [
        review for language in LANGUAGES for review in read_reviews(data, language, "validation")
    ]
    splits = Splits(source.for_ngrams(random.Random(recipe.seed)), held_out, [])
    ngrams = Ngrams.untrained(list({review.text for review in splits.train}))
    fit_ngrams(ngrams, splits, make_recipe(seed=recipe.seed), Tracker())
    return ngrams
