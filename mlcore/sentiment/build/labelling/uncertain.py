"""Chooses further training passages where a quick model is unsure, or a class is rare."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from mlcore.sentiment.build.labelling.codes import LabellingError, Labels
from mlcore.sentiment.build.labelling.passages import Passage, Taken
from mlcore.sentiment.build.labelling.sources import Review
from mlcore.sentiment.build.labelling.strata import fill, in_turns, passages_by, pooled

RARE = 150  # Labelled clauses of a class.
CANDIDATES_PER_CLAUSE = 2
METHODS = ("complaint", "cued", "seeded", "urgent")
SHARES = {"boxes": 0.2, "en": 0.15, "zh": 0.3, "ar": 0.11, "vi": 0.06, "rest": 0.08}
SHARES |= {"de": 0.03, "es": 0.03, "translated": 0.04}


def draw_uncertain(
    reviews: Iterable[Review],
    labelled: list[tuple[str, Labels]],
    quota: int,
    taken: Taken,
    rng: random.Random,
) -> Iterator[Passage]:
    classes = [labels.problems | labels.urgent for _, labels in labelled]
    counts = Counter(name for names in classes for name in names)
    if not counts:
        raise LabellingError("collect some training labels first")
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 4), sublinear_tf=True)
    features = vectorizer.fit_transform([text for text, _ in labelled])
    models = {
        name: LogisticRegression(
            C=3, solver="liblinear", dual=True, class_weight="balanced", random_state=0
        ).fit(features, [name in names for names in classes])
        for name in sorted(counts, key=lambda name: (counts[name], name))
    }
    for pool, members in pooled(reviews).items():
        share = round(quota * SHARES[pool])
        queues = (passages_by(method, pool, members, rng) for method in METHODS)
        fresh = filter(taken.is_new, in_turns(queues))
        candidates = list(islice(fresh, share * CANDIDATES_PER_CLAUSE))
        if not candidates:
            continue
        owners = [passage for passage in candidates for _ in passage.texts]
        unseen = vectorizer.transform([text for passage in candidates for text in passage.texts])
        rankings = []
        for name, model in models.items():
            margins = model.decision_function(unseen)
            # A rare class needs its likeliest clauses, and a common one those on its border.
            order = np.argsort(-margins if counts[name] < RARE else np.abs(margins))
            ranking = map(owners.__getitem__, order)
            rankings += [ranking] * (3 if counts[name] < RARE else 1)
        chosen = (replace(passage, stratum=f"uncertain/{pool}") for passage in in_turns(rankings))
        yield from fill(chosen, share, taken)
