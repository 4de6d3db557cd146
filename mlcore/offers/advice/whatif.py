"""How an edit to an offer changes its probabilities, and how sure that is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from mlcore.graph.offer import Offer
from mlcore.offers.described import FIELDS
from mlcore.offers.halves import SPLITS, mean_of
from mlcore.offers.predictor import Predictor

# Student's t for 95%, as the two halves of a split are not independent; then the mean's own error.
SPREAD = 2.23 * (1 + 1 / SPLITS) ** 0.5
DIGITS = 6


@dataclass(frozen=True)
class Change:
    before: float
    after: float
    change: float
    low: float  # Of the change, at 95%.
    high: float

    @classmethod
    def of(cls, log_odds: float, shifts: np.ndarray, voters: np.ndarray) -> "Change":
        """From each member's shift in log-odds."""
        shift, margin = float(mean_of(shifts, voters)), SPREAD * shifts.std(ddof=1)
        before, after, low, high = expit(
            log_odds + np.array([0, shift, shift - margin, shift + margin])
        )
        figures = (before, after, after - before, low - before, high - before)
        return cls(*(round(float(figure), DIGITS) + 0.0 for figure in figures))


@dataclass(frozen=True)
class Effect:
    visit: Change | None
    rating: Change | None
    outside: list[str]  # Of the offer, as it is or as edited.
    notes: list[str]


def effects_of(predictor: Predictor, offer: Offer, edits: Sequence[Offer]) -> list[Effect]:
    """One for each edited copy of `offer`."""
    model, [voters] = predictor.model, predictor.voters([offer])
    original, *edited = described = predictor.describe([offer, *edits])
    rows = model.space.rows(described)
    scores = {task: one.log_odds(model.space, rows) for task, one in model.classifiers.items()}
    effects, was_outside = [], model.extent.beyond(original, model.space)
    for at, one in enumerate(edited, 1):
        changes = {
            task: Change.of(float(mean_of(members[0], voters)), members[at] - members[0], voters)
            for task, members in scores.items()
        }
        notes = [
            f"On {task} this market's model is not measurably better than chance."
            for task in changes
            if task not in model.advising
        ]
        for field in FIELDS:
            if getattr(offer, field) == getattr(edits[at - 1], field):
                continue
            label = field.replace("_", " ")
            if field not in model.space.fields:
                notes.append(f"The market does not state {label}, so editing it changes nothing.")
            elif one.states(field) != original.states(field):
                notes.append(f"With no {label} given, the model assumes what is usual.")
        outside = model.extent.beyond(one, model.space) or was_outside
        effects.append(Effect(changes.get("visit"), changes.get("rating"), outside, notes))
    return effects
