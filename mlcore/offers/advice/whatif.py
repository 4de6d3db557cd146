"""Predicts how an edit to an offer changes its probabilities, and how sure that is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from mlcore.graph.offer import Offer
from mlcore.messages import Message
from mlcore.offers.described import FIELDS
from mlcore.offers.ensemble.halves import SPLITS, mean_of
from mlcore.offers.labels import TASK_NAMES
from mlcore.offers.predictor import Predictor

# Student's t for 95%, as the two halves of a split are not independent; then the mean's own error.
SPREAD = 2.23 * (1 + 1 / SPLITS) ** 0.5
DIGITS = 6
EDITABLE_FIELDS = {
    "name": Message("name"),
    "description": Message("description"),
    "amenities": Message("amenities"),
    "price": Message("price"),
    "minimum_nights": Message("minimum nights"),
    "maximum_nights": Message("maximum nights"),
    "instant_bookable": Message("instant bookable"),
}


@dataclass(frozen=True)
class Change:
    before: float
    after: float
    change: float
    low: float  # With `high`, this is the 95% interval of the change.
    high: float

    @classmethod
    def of(cls, log_odds: float, shifts: np.ndarray, voters: np.ndarray) -> "Change":
        """Sum up the shifts in log-odds that the members of the ensemble give."""
        shift, margin = float(mean_of(shifts, voters)), SPREAD * shifts.std(ddof=1)
        offsets = np.array([0, shift, shift - margin, shift + margin])
        before, after, low, high = expit(log_odds + offsets)
        figures = (before, after, after - before, low - before, high - before)
        return cls(*(round(float(figure), DIGITS) + 0.0 for figure in figures))


@dataclass(frozen=True)
class Effect:
    visit: Change | None
    rating: Change | None
    outside: list[str]  # Why the offer, as it is or as edited, is far outside the market.
    notes: list[str]


def effects_of(predictor: Predictor, offer: Offer, edits: Sequence[Offer]) -> list[Effect]:
    """Return the effect of each edited copy of `offer`."""
    model, [voters] = predictor.model, predictor.voters([offer])
    original, *edited = described = predictor.describe([offer, *edits])
    rows = model.space.rows(described)
    scores = {
        task: fitted.log_odds(model.space, rows) for task, fitted in model.classifiers.items()
    }
    effects, was_outside = [], model.extent.beyond(original, model.space)
    for at, edit in enumerate(edited, 1):
        changes = {
            task: Change.of(float(mean_of(members[0], voters)), members[at] - members[0], voters)
            for task, members in scores.items()
        }
        notes: list[str] = [
            Message(
                "On {task} this market's model is not measurably better than chance.",
                task=TASK_NAMES[task],
            )
            for task in changes
            if task not in model.advising
        ]
        for field in FIELDS:
            if getattr(offer, field) == getattr(edits[at - 1], field):
                continue
            label = EDITABLE_FIELDS.get(field, field)
            if field not in model.space.fields:
                notes.append(
                    Message(
                        "The market does not state {field}, so editing it changes nothing.",
                        field=label,
                    )
                )
            elif edit.states(field) != original.states(field):
                notes.append(
                    Message("With no {field} given, the model assumes what is usual.", field=label)
                )
        outside = model.extent.beyond(edit, model.space) or was_outside
        effects.append(Effect(changes.get("visit"), changes.get("rating"), outside, notes))
    return effects
