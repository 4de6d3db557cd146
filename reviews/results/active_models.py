"""Which sentiment model, and which prior, serve an organisation."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

from django.conf import settings
from django.db import transaction
from django.db.models import Count, F, Q, QuerySet

from hotelplatform.accounts.models import Organisation
from hotelplatform.events.feed import emit
from hotelplatform.events.models import Event
from hotelplatform.registry.models import ModelVersion
from hotelplatform.registry.queries import read_model_file
from hotelplatform.registry.services import register_bundled
from mlcore.errors import UserError
from mlcore.sentiment.card import read_model_card
from mlcore.sentiment.prior import DEFAULT_PRIOR, prior_from
from mlcore.sentiment.results import POSITIVE_RATING
from reviews.changes import score_soon
from reviews.models import Activation, Prior, Review

TASK = "sentiment"
STEADY_FROM = (
    20_000  # Ratings. With more, the prior hardly moves, and counting them nightly will do.
)


@dataclass(frozen=True)
class ActiveModels:
    bundled: ModelVersion
    own: dict[str, ModelVersion]  # By language. The bundled model has the rest.
    prior: float

    @property
    def key(self) -> str:
        """It changes whenever a label could."""
        own = sorted((language, version.pk) for language, version in self.own.items())
        return hashlib.sha256(repr((self.bundled.pk, own, self.prior)).encode()).hexdigest()[:16]

    def version_for(self, language: str) -> ModelVersion:
        return self.own.get(language, self.bundled)

    def languages_of(self, version: ModelVersion) -> list[str]:
        return sorted(language for language, own in self.own.items() if own == version)

    def serves(self, version_field: str, language_field: str) -> Q:
        """The condition that a score is from the version for its review's language."""
        condition = Q((version_field, self.bundled))
        if self.own:
            condition &= ~Q((f"{language_field}__in", list(self.own)))
        for language, version in self.own.items():
            condition |= Q((version_field, version), (language_field, language))
        return condition


def active_models_of(organisation: Organisation) -> ActiveModels:
    history = Activation.objects.of(organisation).select_related("version").defer("version__card")
    latest = {language: one.version for one in history.order_by("pk") for language in one.languages}
    prior = Prior.objects.of(organisation).first()
    return ActiveModels(
        register_bundled(TASK, read_model_card(settings.SENTIMENT_MODEL)),
        {language: version for language, version in latest.items() if version},
        prior.share if prior else DEFAULT_PRIOR,
    )


def own_versions(organisation: Organisation) -> QuerySet[ModelVersion]:
    return ModelVersion.objects.of(organisation).filter(task=TASK).order_by("pk")


@transaction.atomic
def activate(
    organisation: Organisation, version: ModelVersion | None, languages: Iterable[str]
) -> None:
    """Have a version, or the bundled model if None, take over and rescore these languages."""
    if version:
        read_model_file(version)  # A damaged one must not replace one that works.
    organisation.lock()
    own = active_models_of(organisation).own
    if changing := sorted(language for language in languages if own.get(language) != version):
        Activation.objects.create(organisation=organisation, version=version, languages=changing)
        _switched(organisation, changing)


@transaction.atomic
def roll_back(organisation: Organisation) -> None:
    """Undo the latest activation. Earlier scores were kept, so only newer reviews need scoring."""
    organisation.lock()
    latest = Activation.objects.of(organisation).order_by("pk").last()
    if latest is None:
        raise UserError("There is no activation to undo: the bundled model scores every language.")
    latest.delete()
    _switched(organisation, latest.languages)


def _switched(organisation: Organisation, languages: list[str]) -> None:
    """Kept scores come back into use with no scoring, so this needs an event of its own."""
    emit(organisation, Event.Type.MODEL_ACTIVATED, [{"languages": languages}])
    score_soon(organisation)


def refresh_prior(organisation: Organisation, *, if_cheap: bool = False) -> None:
    if if_cheap and Prior.objects.of(organisation).filter(rated__gt=STEADY_FROM).exists():
        return
    rated = Review.objects.of(organisation).exclude(language="").exclude(rating=None)
    counts = rated.alias(fivefold=F("rating") * 5).aggregate(
        positive=Count("pk", filter=Q(fivefold__gte=F("scale") * POSITIVE_RATING)),
        rated=Count("pk"),
    )
    Prior.objects.update_or_create(
        organisation=organisation,
        defaults={"share": prior_from(**counts), "rated": counts["rated"]},
    )
