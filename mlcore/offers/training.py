"""Trains and evaluates a market's two classifiers."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from mlcore.errors import UserError
from mlcore.graph.amenities import Amenity
from mlcore.graph.coverage import amenity_coverage
from mlcore.graph.knowledge import Knowledge
from mlcore.graph.offer import Offer
from mlcore.graph.outcome import Outcome
from mlcore.messages import Message, joined
from mlcore.offers.baselines import cross_validated
from mlcore.offers.described import Described, describe
from mlcore.offers.encoders import encoder_kind
from mlcore.offers.ensemble.classifier import Classifier, Lesson
from mlcore.offers.ensemble.halves import MEMBERS
from mlcore.offers.evaluation import evaluate
from mlcore.offers.extent import Extent
from mlcore.offers.features import FeatureSpace
from mlcore.offers.labels import TASK_NAMES, TASKS, Labelling
from mlcore.offers.model import OfferModel
from mlcore.offers.predictor import Chances, Predictor, Tools

MIN_LISTINGS = 200  # At least one task must have this many labelled listings.
MIN_TO_LEARN = 100  # With fewer labels, a task gives every offer the market's rate.
MIN_FOR_A_RATE = 30
MIN_HOSTS_PER_CLASS = 10
NOTES_IF_UNSTATED = {
    "description": Message("The market has no descriptions, so the model was trained on the rest."),
    "price": Message("The market has no prices, so the model was trained on the rest."),
    "amenities": Message("The market has no amenities, so the model was trained on the rest."),
}
NO_HOST_IDS = Message(
    "The market has no host ids, so a host's look-alike listings cannot all be kept apart, "
    "and its figures may flatter the model."
)
UNMAPPED_ON_CARD = 20

Progress = Callable[[int], object]


@dataclass(frozen=True)
class Market:
    """Holds a market's listings, described once so that several models can be fitted on them."""

    offers: Sequence[Offer]
    outcomes: Sequence[Outcome]
    described: Sequence[Described]
    knowledge: Knowledge
    encoder_kind: str


@dataclass(frozen=True)
class Trained:
    model: OfferModel
    chances: list[Chances]  # For every offer given, out of fold.
    card: dict[str, Any]


def steps_to_train(listings: int) -> int:
    """Return the sum of what `train` will tell its `progress`."""
    return listings + len(TASKS) * MEMBERS * _member_steps(listings)


def train(
    offers: Sequence[Offer],
    outcomes: Sequence[Outcome],
    tools: Tools,
    labelling: Labelling,
    ontology: Sequence[Amenity] = (),
    progress: Progress = lambda count: None,
) -> Trained:
    _require_enough(offers, outcomes, labelling)
    market = read_listings(offers, outcomes, tools, ontology, progress)
    model, lessons = fit_model(market, tools, labelling, progress=progress)
    chances = Predictor(model, tools).chances(offers, market.described)

    notes = [note for field, note in NOTES_IF_UNSTATED.items() if field not in model.space.fields]
    if 2 * sum(bool(offer.host_id) for offer in offers) < len(offers):
        notes.append(NO_HOST_IDS)
    metrics, advising = {}, []
    for task in TASKS:
        usable, labels = labelled(task, outcomes, labelling)
        name = TASK_NAMES[task]
        rate = round(float(labels.mean()), 3) if len(labels) else None
        figures: dict[str, Any] = {"listings": len(labels), "rate": rate}
        if lesson := lessons.get(task):
            shown = np.array([getattr(chances[at], task) for at in usable])
            figures |= evaluate(labels, shown, lesson.hosts)
            figures["tree_share"] = model.classifiers[task].tree_share
            figures["baselines"] = cross_validated(model.space, lesson)
            if figures["auc_interval"][0] > 0.5:
                advising.append(task)
            else:
                notes.append(
                    Message(
                        "On {task} it is not measurably better than chance: no advice.", task=name
                    )
                )
        else:
            cause = _obstacle(task, offers, outcomes, labelling)
            notes.append(
                Message(
                    "{cause} Every offer gets the market's rate for {task}.", cause=cause, task=name
                )
                if task in model.classifiers
                else Message(
                    "{cause} Every offer gets no probability for {task}.", cause=cause, task=name
                )
            )
        metrics[task] = figures
    model_card = {
        "labelling": asdict(labelling),
        "encoder_kind": model.encoder_kind,
        "linker": model.knowledge["linker"]["kind"],
        "inputs": model.space.fields,
        "amenities": amenity_coverage(offers, market.knowledge.amenities, UNMAPPED_ON_CARD),
        "metrics": metrics,
        "no_better_than_chance": [task for task in model.classifiers if task not in advising],
        "notes": notes,
    }
    return Trained(replace(model, advising=advising), chances, model_card)


def read_listings(
    offers: Sequence[Offer],
    outcomes: Sequence[Outcome],
    tools: Tools,
    ontology: Sequence[Amenity] = (),
    progress: Progress = lambda count: None,
) -> Market:
    kind = encoder_kind([offer.text for offer in offers])
    knowledge = Knowledge.of_market(offers, ontology, tools.spotlight)
    described = describe(offers, knowledge, tools.embedder(kind), progress)
    return Market(offers, outcomes, described, knowledge, kind)


def fit_model(
    market: Market,
    tools: Tools,
    labelling: Labelling,
    without: Collection[str] = (),
    progress: Progress = lambda count: None,
) -> tuple[OfferModel, dict[str, Lesson]]:
    """Return the model, and the training data of each task that it could learn."""
    offers, outcomes = market.offers, market.outcomes
    space, rows = FeatureSpace.fit(market.described, without)
    shown = space.rows(market.described)
    classifiers, lessons = {}, {}
    hosts: dict[str, str] = {}
    for task in TASKS:
        usable, labels = labelled(task, outcomes, labelling)
        if not _obstacle(task, offers, outcomes, labelling):
            targets = np.array([labelling.target(task, outcomes[at]) for at in usable])
            teachers = [offers[at].host for at in usable]
            lessons[task] = Lesson(rows[usable], shown[usable], labels, targets, teachers)
            classifiers[task] = Classifier.fit(
                space, lessons[task], lambda: progress(_member_steps(len(offers)))
            )
            hosts |= {offers[at].external_id: offers[at].host for at in usable}
        elif len(labels) >= MIN_FOR_A_RATE:
            classifiers[task] = Classifier.constant(labels)
    model = OfferModel(
        market.encoder_kind,
        tools.embedder(market.encoder_kind).encoder.fingerprint,
        market.knowledge.record(),
        space,
        Extent.fit(market.described, [offer.host for offer in offers], space),
        classifiers,
        [],
        hosts,
    )
    return model, lessons


def labelled(
    task: str, outcomes: Sequence[Outcome], labelling: Labelling
) -> tuple[np.ndarray, np.ndarray]:
    """Return the positions of the listings that have a label for `task`, and those labels."""
    labels = [labelling.label(task, outcome) for outcome in outcomes]
    usable = np.flatnonzero([label is not None for label in labels])
    return usable, np.array([labels[at] for at in usable], dtype=bool)


def _require_enough(
    offers: Sequence[Offer], outcomes: Sequence[Outcome], labelling: Labelling
) -> None:
    counts = {task: len(labelled(task, outcomes, labelling)[0]) for task in TASKS}
    if max(counts.values()) < MIN_LISTINGS:
        raise UserError(
            "Too few listings to learn from: {visit} have been reviewed and {rating} have a rating "
            "and {min_reviews} or more reviews. {needed} are needed.",
            **counts,
            min_reviews=labelling.min_reviews,
            needed=MIN_LISTINGS,
        )
    obstacles = [_obstacle(task, offers, outcomes, labelling) for task in TASKS]
    if all(obstacles):
        raise UserError(joined(obstacles))


def _obstacle(
    task: str, offers: Sequence[Offer], outcomes: Sequence[Outcome], labelling: Labelling
) -> str:
    usable, labels = labelled(task, outcomes, labelling)
    if (count := len(usable)) < MIN_TO_LEARN:
        if task == "visit":
            return Message(
                "Too few listings to learn visit: {count} have been reviewed.", count=count
            )
        return Message(
            "Too few listings to learn rating: {count} have a rating and {min_reviews} or "
            "more reviews.",
            count=count,
            min_reviews=labelling.min_reviews,
        )
    sides = [{offers[at].host for at in usable[labels == side]} for side in (True, False)]
    if min(map(len, sides)) < MIN_HOSTS_PER_CLASS:
        return Message(
            "The listings are too alike to learn {task}: each of its two outcomes needs "
            "listings from {hosts} hosts.",
            task=TASK_NAMES[task],
            hosts=MIN_HOSTS_PER_CLASS,
        )
    return ""


def _member_steps(listings: int) -> int:
    return listings // (2 * len(TASKS) * MEMBERS)
