"""Measures the sentiment models: python benchmarks/sentiment.py DATA_FOLDER"""

import argparse
from pathlib import Path

import numpy as np
import paper_models
from scipy.stats import binomtest
from tables import head, row

from mlcore.sentiment.card import BUNDLED, DEFAULT_ENCODER
from mlcore.sentiment.datasets import SITES, read_rated, read_reviews, read_sentences
from mlcore.sentiment.metrics import polarity_metrics
from mlcore.sentiment.model import SentimentModel
from mlcore.sentiment.prior import DEFAULT_PRIOR, label_of, prior_from
from mlcore.sentiment.results import POLARITIES, POSITIVE_RATING
from mlcore.statistics.intervals import wilson
from mlcore.text.guest_words import guest_words

RESAMPLES = 1000


def share(hits: list[bool]) -> str:
    low, high = wilson(sum(hits), len(hits))
    return f"{sum(hits) / len(hits):.1%} ({low:.1%} to {high:.1%})"


def log_odds(model: SentimentModel, texts: list[str]) -> list[float]:
    return [one.log_odds if one else 0 for one in model.predict(list(map(guest_words, texts)))]


def polarity(model: SentimentModel, data: Path, split: str, work: Path | None) -> None:
    chinese, english = (read_reviews(data, language, split) for language in ("zh", "en"))
    texts, truth = [one.text for one in chinese], np.array([one.positive for one in chinese])
    rows = {"TF-IDF": paper_models.tfidf_log_odds(data, texts)}
    for name in paper_models.RECIPES if work else ():
        rows[name] = paper_models.trained(name, data, work).log_odds(texts, [])
    rows["Bundled"] = log_odds(model, texts)
    hits = {name: (np.array(odds) >= 0) == truth for name, odds in rows.items()}
    reference = "BERT" if work else "TF-IDF"
    head("Model", "Accuracy", "Precision", "Recall", "F1", f"p against {reference}")
    for name, odds in rows.items():
        figures = polarity_metrics(truth.tolist(), odds)
        differing = hits[name][hits[name] != hits[reference]]  # McNemar's exact test.
        p = f"{binomtest(differing.sum(), len(differing)).pvalue:.2f}" if len(differing) else ""
        means = (f"{figures[one]:.3f}" for one in ("precision", "recall", "f1"))
        row(name, share(hits[name].tolist()), *means, p)
    odds = log_odds(model, [one.text for one in english])
    right = [(found >= 0) == one.positive for found, one in zip(odds, english, strict=True)]
    print(f"\n{len(chinese):,} reviews. Bundled, on {len(english):,} English ones: {share(right)}")


def aspects(model: SentimentModel, data: Path, split: str) -> None:
    sentences = read_sentences(data, split)
    results = model.predict([sentence.text for sentence in sentences])
    said = [{(o.aspect, o.polarity) for o in one.opinions} if one else set() for one in results]
    head("Language", "Aspect micro-F1", "Labels", "Complaints alone", "Labels")
    for language in dict.fromkeys(["en", "zh", *sorted(one.language for one in sentences)]):
        pairs = [
            (s.kinds, k) for s, k in zip(sentences, said, strict=True) if s.language == language
        ]
        row(language, *f1(pairs, POLARITIES), *f1(pairs, ("negative",)))


def f1(pairs: list[tuple[frozenset, set]], polarities: tuple[str, ...]) -> tuple[str, int]:
    """With an interval from resampling sentences, and the number of true labels."""
    counts = np.array(
        [
            [sum(kind[1] in polarities for kind in kinds) for kinds in (real & said, real, said)]
            for real, said in pairs
        ]
    )
    draws = np.random.default_rng(0).integers(len(pairs), size=(RESAMPLES, len(pairs)))
    both, real, said = np.vstack([counts.sum(0), counts[draws].sum(1)]).T
    scores = 2 * both / (real + said)
    low, high = np.quantile(scores[1:], [0.025, 0.975])
    return f"{scores[0]:.3f} ({low:.2f} to {high:.2f})", real[0]


def real_traffic(model: SentimentModel, data: Path, split: str) -> None:
    head("Reviews", "Prior", "Five-star called negative", "Below 3 called negative")
    for language, site in SITES.items():
        rated = read_rated(data, split, language)
        five_star = log_odds(model, [text for rating, text in rated if rating == 5])
        low = log_odds(model, [text for rating, text in rated if rating < POSITIVE_RATING])
        own = prior_from(len(rated) - len(low), len(rated))
        for name, prior in (("default", DEFAULT_PRIOR), ("own", own)):
            called = ([label_of(x, prior) == "negative" for x in some] for some in (five_star, low))
            counts = f"{len(five_star):,} and {len(low):,}"
            row(f"{site.title()}, {counts}", f"{prior}, {name}", *map(share, called))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    parser.add_argument("--base", default=DEFAULT_ENCODER)
    parser.add_argument(
        "--train", type=Path, metavar="FOLDER", help="add the BERT rows, and keep their models here"
    )
    given = parser.parse_args()
    bundled = SentimentModel.load(BUNDLED, given.base)
    polarity(bundled, given.data, given.split, given.train)
    aspects(bundled, given.data, given.split)
    real_traffic(bundled, given.data, given.split)
