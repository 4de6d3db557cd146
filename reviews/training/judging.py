"""Measures a newly trained model beside the active ones, on the same held-out reviews."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from hotelplatform.accounts.models import Organisation
from mlcore.sentiment.metrics import beats, polarity_metrics
from mlcore.sentiment.own.splits import Labelled, Splits
from reviews.results.active_models import active_models_of
from reviews.scoring.chunks import bundled_model, log_odds_by

if TYPE_CHECKING:
    from mlcore.sentiment.own.model import OwnModel


def judge(organisation: Organisation, splits: Splits, model: "OwnModel") -> dict[str, Any]:
    """Return the new model's model card, with its metrics beside the active model's."""
    active_models, languages = active_models_of(organisation), splits.languages()
    comparison, all_labels, all_odds = {}, [], []
    for language in languages:
        reviews = [review for review in splits.test if review.language == language]
        texts, labels = [review.cued for review in reviews], [review.positive for review in reviews]
        holder, bundled = active_models.version_for(language), bundled_log_odds(reviews)
        odds, active = model.log_odds(texts, bundled), log_odds_by(holder, texts, bundled)
        comparison[language] = {
            "against": holder.name,
            "wins": beats(labels, odds, active),
            "new": polarity_metrics(labels, odds),
            "active": polarity_metrics(labels, active),
        }
        all_labels += labels
        all_odds += odds
    return {
        "recipe": asdict(model.recipe),
        "languages": languages,
        "reviews": {name: len(split) for name, split in vars(splits).items()},
        "metrics": polarity_metrics(all_labels, all_odds),
        "comparison": comparison,
    }


def languages_to_activate(
    organisation: Organisation, comparison: dict[str, Any], activation: str
) -> list[str]:
    """Return the languages to take over. A win counts only against a model that is still active."""
    if activation != "if-better":
        return list(comparison) if activation == "always" else []
    active_models = active_models_of(organisation)
    return [
        language
        for language, contest in comparison.items()
        if contest["wins"] and contest["against"] == active_models.version_for(language).name
    ]


def bundled_log_odds(reviews: list[Labelled]) -> list[float]:
    analyses = bundled_model().predict([review.reading for review in reviews])
    return [analysis.log_odds if analysis else 0 for analysis in analyses]
