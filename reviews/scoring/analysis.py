"""Analyses texts at once, with the organisation's active models."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils import timezone

from hotelplatform.accounts.models import Organisation
from hotelplatform.registry.delegating import uses_models
from mlcore.text.reading import Reading, join_parts
from reviews.keywords.matching import keyword_findings
from reviews.results.active_models import active_models_of
from reviews.results.fields import no_result, result_fields
from reviews.results.findings import findings_of
from reviews.scoring.chunks import scores_for
from reviews.storing.gate import language_of


@uses_models
def analyse(
    organisation: Organisation, reviews: Sequence[Mapping[str, str]]
) -> list[dict[str, Any]]:
    """Return a result for each review, which is given as its text fields in their order."""
    active_models = active_models_of(organisation)
    languages = [language_of(parts) for parts in reviews]
    readings = list(map(Reading.of, reviews, languages))
    scores = scores_for(readings, active_models)
    finder = keyword_findings(organisation)
    for reading, score in zip(readings, scores, strict=True):
        if score:
            score.keyword_findings = finder(reading.words, score.opinions)
    unread = {"language": None, "status": "no_text", "model_version": None, "scored_at": None}
    return [
        {
            "language": language,
            "status": "scored",
            **result_fields(
                join_parts(parts), findings_of(score), score.log_odds, active_models.prior
            ),
            "model_version": score.model_version.name,
            "scored_at": timezone.now(),
        }
        if score
        else unread | no_result()
        for parts, language, score in zip(reviews, languages, scores, strict=True)
    ]
