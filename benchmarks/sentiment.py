"""Measures the bundled model: python benchmarks/sentiment.py DATA_FOLDER"""

import argparse
import random
import time
from pathlib import Path

import torch

from mlcore.intervals import wilson
from mlcore.sentiment.card import BUNDLED, DEFAULT_ENCODER
from mlcore.sentiment.datasets import LANGUAGES, read_rated, read_reviews, read_sentences
from mlcore.sentiment.model import SentimentModel
from mlcore.sentiment.results import label_of
from mlcore.text.guest_words import guest_words


def show_share(name: str, hits: list[bool]) -> None:
    low, high = wilson(sum(hits), len(hits))
    print(f"| {name} | {sum(hits) / len(hits):.1%} | {low:.1%} to {high:.1%} | {len(hits):,} |")


def labels(model: SentimentModel, texts: list[str], prior: float | None = None) -> list[str | None]:
    results = model.predict([guest_words(text) for text in texts], prior)
    return [label_of(result.positive) if result else None for result in results]


def polarity(model: SentimentModel, data: Path, split: str) -> None:
    for language in LANGUAGES:
        reviews = read_reviews(data, language, split)
        found = labels(model, [review.text for review in reviews], prior=0.5)
        truth = ["positive" if review.positive else "negative" for review in reviews]
        hits = [a == b for a, b in zip(found, truth, strict=True)]
        show_share(f"Accuracy, {language}, prior 0.5", hits)


def aspects(model: SentimentModel, data: Path, split: str) -> None:
    for language in LANGUAGES:
        sentences = [one for one in read_sentences(data, split) if one.language == language]
        results = model.predict([sentence.text for sentence in sentences])
        truth = {(n, *kind) for n, sentence in enumerate(sentences) for kind in sentence.kinds}
        found = {
            (n, opinion.aspect, opinion.polarity)
            for n, result in enumerate(results)
            for opinion in (result.opinions if result else ())
        }
        for name, kept in (("Aspect", {"positive", "negative"}), ("Complaint", {"negative"})):
            real, said = ({one for one in some if one[2] in kept} for some in (truth, found))
            f1 = 2 * len(real & said) / (len(real) + len(said))
            print(f"| {name} micro-F1, {language} | {f1:.2f} | | {len(real):,} |")


def real_traffic(model: SentimentModel, base: str, data: Path, split: str) -> None:
    rated = read_rated(data, split)
    five_star = [text for rating, text in rated if rating == 5]
    low = [text for rating, text in rated if rating < 3]
    for name, texts in (("five-star", five_star), ("rated below 3", low)):
        hits = [label == "negative" for label in labels(model, texts) if label]
        show_share(f"Ctrip reviews {name} called negative", hits)

    texts = [text for _, text in random.Random(0).sample(rated, 3000)]
    found, seconds = [], []
    for one in (model, SentimentModel.load(BUNDLED, base, torch.float32)):
        started = time.perf_counter()
        found.append(labels(one, texts))
        seconds.append(time.perf_counter() - started)
    show_share("Labels that agree with fp32", [a == b for a, b in zip(*found, strict=True)])
    print(f"\n{len(texts) / seconds[0]:.0f} reviews a second, {seconds[1] / seconds[0]:.1f}x fp32")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    parser.add_argument("--base", default=DEFAULT_ENCODER)
    given = parser.parse_args()
    bundled = SentimentModel.load(BUNDLED, given.base)
    print("| Measure | Result | 95% interval | Count |\n|---|---|---|---|")
    polarity(bundled, given.data, given.split)
    aspects(bundled, given.data, given.split)
    real_traffic(bundled, given.base, given.data, given.split)
