"""Says which sentiment model scores each language for an organisation, and switches models."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.db.models.lookups import In

from hotelplatform.accounts.models import Organisation
from hotelplatform.events.feed import emit
from hotelplatform.events.models import Event
from hotelplatform.registry import services
from hotelplatform.registry.models import ModelVersion
from hotelplatform.registry.queries import activations, active_versions
from mlcore.errors import UserError
from mlcore.sentiment.card import read_model_card
from mlcore.sentiment.prior import DEFAULT_PRIOR
from reviews.changes import relist, score_soon
from reviews.hooks import AFTER_READING_CHANGES
from reviews.models import ListEntry, Review, Score, SearchSegment

TASK = "sentiment"


@dataclass(frozen=True)
class ActiveModels:
    bundled: ModelVersion
    own: dict[str, ModelVersion]  # By language. The bundled model has the rest.
    prior: ClassVar[float] = DEFAULT_PRIOR
    # The ids of earlier releases' bundled models, whose scores serve until they are replaced.
    superseded: tuple[int, ...] = ()

    def __hash__(self) -> int:
        return hash(self.key)

    @property
    def key(self) -> str:
        """Return a short hash that changes whenever a review's label could."""
        own = sorted((language, version.pk) for language, version in self.own.items())
        return hashlib.sha256(repr((self.bundled.pk, own, self.prior)).encode()).hexdigest()[:16]

    def version_for(self, language: str) -> ModelVersion:
        return self.own.get(language, self.bundled)

    def languages_of(self, version: ModelVersion) -> list[str]:
        return sorted(language for language, own in self.own.items() if own == version)

    def serves(self, version_field: str, language_field: str) -> Q:
        """Return the condition that a score is from the version for its review's language."""

        def is_among(ids: list[int]) -> Q:
            # COALESCE hides the index of versions. While its statistics take a version for rare,
            # Postgres would read all of that version's scores for each review.
            return Q(Coalesce(In(F(version_field), ids), False))

        condition = is_among([self.bundled.pk, *self.superseded])
        if self.own:
            condition &= ~Q((f"{language_field}__in", list(self.own)))
        for language, version in self.own.items():
            condition |= is_among([version.pk]) & Q((language_field, language))
        return condition


def active_models_of(organisation: Organisation) -> ActiveModels:
    model_card = read_model_card(settings.SENTIMENT_MODEL)
    shipped = ModelVersion.objects.filter(organisation=None, task=TASK)
    bundled = next((version for version in shipped if version.digest == model_card["digest"]), None)
    return ActiveModels(
        bundled or services.register_bundled(TASK, model_card),
        active_versions(organisation, TASK),
        tuple(version.pk for version in shipped if version != bundled),
    )


def own_versions(organisation: Organisation) -> QuerySet[ModelVersion]:
    return ModelVersion.objects.of(organisation).filter(task=TASK).order_by("pk")


@transaction.atomic
def activate(
    organisation: Organisation, version: ModelVersion | None, languages: Iterable[str]
) -> None:
    """Have a version, or the bundled model if None, take over and rescore these languages."""
    if changed := services.activate(organisation, TASK, version, languages):
        _switched(organisation, changed)


def can_roll_back(organisation: Organisation) -> bool:
    return activations(organisation, TASK).exists()


@transaction.atomic
def roll_back(organisation: Organisation) -> None:
    """Undo the latest activation. Earlier scores were kept, so only newer reviews need scoring."""
    if not (changed := services.undo_activation(organisation, TASK)):
        raise UserError("There is no activation to undo: the bundled model scores every language.")
    _switched(organisation, changed)


def _switched(organisation: Organisation, languages: list[str]) -> None:
    """Announce a switch. Kept scores are reused without scoring, so no other event would."""
    is_active = active_models_of(organisation).serves("model_version", "review__language")
    has_score = Exists(Score.objects.filter(is_active, review=OuterRef("pk")))
    is_listed = Exists(ListEntry.objects.filter(review=OuterRef("pk")))
    reviews = Review.with_expiring.of(organisation).filter(language__in=languages)
    relist(organisation, list(reviews.filter(has_score | is_listed).values_list("pk", flat=True)))
    SearchSegment.forget_facets(organisation.pk)
    emit(organisation, Event.Type.MODEL_ACTIVATED, [{"languages": languages}])
    score_soon(organisation)
    for hook in AFTER_READING_CHANGES.values():
        hook(organisation)
