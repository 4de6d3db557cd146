"""Stores a chunk's scores.

An organisation's workers take turns at its lock, so all that can be is prepared before it is taken.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import JSONField, Q
from django.utils import timezone

from hotelplatform.accounts.models import Organisation
from hotelplatform.common.bulk import insert_rows, listed
from hotelplatform.events.models import Event
from hotelplatform.registry.models import ModelVersion
from mlcore.text.reading import Reading
from reviews.alerts.urgent import raise_urgent_alerts
from reviews.changes import announce, announce_rows
from reviews.keywords.matching import keyword_findings
from reviews.models import SCORED_FIELDS, TEXT_FIELDS, Handling, Review, Score
from reviews.results.active_models import ActiveModels
from reviews.results.findings import findings_of, set_tags
from reviews.scoring.backlog import set_aside, unscored_among

_FIELDS = [field for field in Score._meta.fields if field.name not in ("id", "created_at")]
_COLUMNS = [*(field.attname for field in _FIELDS), "created_at"]
_PREPARERS = [(field.attname, isinstance(field, JSONField)) for field in _FIELDS]
_to_json = json.JSONEncoder(check_circular=False).encode


class ReadReview(NamedTuple):
    """Holds a review as it was when its scoring began."""

    pk: int
    reading: Reading
    fields: tuple[Any, ...] = ()  # The values of SCORED_FIELDS.

    @classmethod
    def of(cls, pk: int, language: str, *fields: Any) -> "ReadReview":
        parts = dict(zip(TEXT_FIELDS, fields, strict=False))
        return cls(pk, Reading.of(parts, language), fields)


class ChunkResults:
    def __init__(
        self,
        organisation: Organisation,
        active_models: ActiveModels,
        results: Iterable[tuple[ReadReview, Score | None]],
        errors: Mapping[int, str],
    ) -> None:
        self._organisation, self._active_models, self._errors = organisation, active_models, errors
        self._reviews: dict[int, ReadReview] = {}
        self._scores: dict[int, Score] = {}
        self._rows: dict[int, list[Any]] = {}
        for review, score in results:
            self._reviews[review.pk] = review
            if score:
                score.organisation_id, score.review_id = organisation.pk, review.pk
                self._scores[review.pk] = score
        self._find_keywords()

    def store(self) -> int:
        """Write what still holds, under the organisation's lock, and count the new scores."""
        organisation = self._organisation
        unscored = unscored_among(organisation, self._active_models, list(self._reviews))
        current = unscored.values_list("hotel", "pk", "expires_at", *SCORED_FIELDS)
        # A review that was edited or deleted during inference must not get the old text's score.
        intact = {row[1]: row[:3] for row in current if self._reviews[row[1]].fields == row[3:]}
        self._apply_edits()
        by_version = defaultdict(list)
        for pk, score in self._scores.items():
            if pk in intact:
                by_version[score.model_version_id].append(score)
        for pk in self._errors.keys() & intact:
            set_aside(organisation, pk, self._errors[pk])
        if wordless := intact.keys() - self._scores.keys() - self._errors.keys():
            reviews = Review.with_expiring.filter(pk__in=wordless)
            reviews.update(language="")
            announce(organisation, reviews)
        for scores in by_version.values():
            version = scores[0].model_version
            self._insert(version, [score.review_id for score in scores])
            rows = [intact[score.review_id] for score in scores]
            announce_rows(organisation, rows, Event.Type.REVIEWS_SCORED, model_version=version.name)
            raise_urgent_alerts(organisation, scores)
        return sum(map(len, by_version.values()))

    def _apply_edits(self) -> None:
        """Apply editors' corrections, and any topic that was edited meanwhile."""
        if not self._finder.is_current():
            self._find_keywords()
        handlings = Handling.objects.filter(
            review__in=listed(list(self._scores)), corrections__0__isnull=False
        )
        if corrected := handlings.values_list("review", flat=True):
            for score in set_tags(self._scores[pk] for pk in corrected):
                self._prepare(score)

    def _find_keywords(self) -> None:
        self._finder = keyword_findings(self._organisation)
        for pk, score in self._scores.items():
            score.keyword_findings = self._finder(self._reviews[pk].reading.words, score.opinions)
            score.tags = findings_of(score).tags
            self._prepare(score)

    def _prepare(self, score: Score) -> None:
        values = vars(score)
        self._rows[score.review_id] = [
            _to_json(values[name]) if is_json else values[name] for name, is_json in _PREPARERS
        ]

    def _insert(self, version: ModelVersion, ids: list[int]) -> None:
        # A bundled model's score replaces those of earlier ones, so that no review counts twice.
        is_bundled = version.organisation_id is None
        replaced = Q(model_version__organisation=None) if is_bundled else Q(model_version=version)
        Score.objects.filter(replaced, review__in=listed(ids)).delete()
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        insert_rows(Score._meta.db_table, _COLUMNS, ([*self._rows[pk], now] for pk in ids))
