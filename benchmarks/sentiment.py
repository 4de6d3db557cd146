"""Measures how well the bundled model reads: python benchmarks/sentiment.py DATA_FOLDER"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import paper_models
from measures import MOST_RATED, Measure, all_measures, share
from scipy.stats import binomtest
from tables import head, row

from mlcore.sentiment.card import BUNDLED, DEFAULT_ENCODER
from mlcore.sentiment.datasets import read_reviews
from mlcore.sentiment.metrics import polarity_metrics
from mlcore.sentiment.model import SentimentModel
from mlcore.sentiment.results import Analysis, Opinion, Urgent
from mlcore.text.guest_words import guest_words

Reader = Callable[[list[str]], list[Analysis | None]]
NO_WORDS = Analysis("", 0)


def read_with_release(folder: Path, base: str, texts: list[str]) -> list[Analysis | None]:
    """Read in another process, since the release's modules have the same names as ours."""
    output = subprocess.check_output(
        [sys.executable, Path(__file__).with_name("read_with_release.py"), base],
        input=json.dumps(texts).encode(),
        env=os.environ | {"PYTHONPATH": str(folder)},
    )
    return [
        found
        and Analysis(
            found["language"],
            found["log_odds"],
            [Opinion(**opinion) for opinion in found["opinions"]],
            urgent=[Urgent(**matter) for matter in found["urgent"]],
        )
        for found in map(json.loads, output.splitlines())
    ]


def print_measures(readers: dict[str, Reader], measures: list[Measure]) -> None:
    texts = list(dict.fromkeys(text for measure in measures for text in measure.texts))
    results = [dict(zip(texts, read(texts), strict=True)) for read in readers.values()]
    head("Measure", "Texts", *readers)
    for measure in measures:
        columns = ([found[text] or NO_WORDS for text in measure.texts] for found in results)
        row(measure.name, f"{len(measure.texts):,}", *map(measure.figure, columns))
    print(f"\nNo text had a box cue. Rated reviews are sampled to {MOST_RATED:,} in each group.")


def print_paper_models(model: SentimentModel, data: Path, split: str, work: Path | None) -> None:
    reviews = read_reviews(data, "zh", split)
    texts = [review.text for review in reviews]
    truth = np.array([review.positive for review in reviews])
    rows = {"TF-IDF": paper_models.tfidf_log_odds(data, texts)}
    for name in paper_models.RECIPES if work else ():
        rows[name] = paper_models.trained(name, data, work).log_odds(texts, [])
    analyses = model.predict(list(map(guest_words, texts)))
    rows["Bundled"] = [(analysis or NO_WORDS).log_odds for analysis in analyses]
    hits = {name: (np.array(odds) >= 0) == truth for name, odds in rows.items()}
    reference = "BERT" if work else "TF-IDF"
    head("Model, on Chinese", "Accuracy", "Precision", "Recall", "F1", f"p against {reference}")
    for name, odds in rows.items():
        figures = polarity_metrics(truth.tolist(), odds)
        differing = hits[name][hits[name] != hits[reference]]  # McNemar's exact test.
        chance = (
            f"{binomtest(differing.sum(), len(differing)).pvalue:.2f}" if len(differing) else ""
        )
        means = (f"{figures[figure]:.3f}" for figure in ("precision", "recall", "f1"))
        row(name, share(hits[name].tolist()), *means, chance)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    parser.add_argument("--base", default=DEFAULT_ENCODER)
    parser.add_argument("--model", type=Path, default=BUNDLED, metavar="FOLDER")
    parser.add_argument(
        "--release", type=Path, metavar="FOLDER", help="measure this source of version 0.4 too"
    )
    parser.add_argument(
        "--train", type=Path, metavar="FOLDER", help="add the BERT rows, and keep their models here"
    )
    given = parser.parse_args()
    bundled = SentimentModel.load(given.model, given.base)
    earlier = (
        {"0.4": partial(read_with_release, given.release, given.base)} if given.release else {}
    )
    print_measures(earlier | {"Bundled": bundled.predict}, all_measures(given.data, given.split))
    print_paper_models(bundled, given.data, given.split, given.train)
