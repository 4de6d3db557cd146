"""Measures a newly trained model beside the active ones, on the same held-out reviews."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from hotelplatform.accounts.models import Organisation
from mlcore.sentiment.metrics import beats, polarity_metrics
from mlcore.sentiment.own.splits import Labelled, Splits
from reviews.results.active_models import active_models_of
from reviews.scoring.chunks import bundled_model, has_bundled_polarity, log_odds_by, own_model

if TYPE_CHECKING:
    from mlcore.sentiment.own.lessons import Lessons
    from mlcore.sentiment.own.model import OwnModel


def judge(organisation: Organisation, splits: Splits, model: "OwnModel") -> dict[str, Any]:
    """Return the new model's model card, with its metrics beside the active model's."""
    active_models, languages = active_models_of(organisation), splits.languages()
    comparison, all_labels, all_odds = {}, [], []
    for language in languages:
        reviews = [review for review in splits.test if review.language == language]
        texts, labels = [review.cued for review in reviews], [review.positive for review in reviews]
        holder, bundled = active_models.version_for(language), bundled_log_odds(reviews)
        odds, active = model.log_odds(texts, bundled), log_odds_by(holder, language, texts, bundled)
        comparison[language] = {
            "against": holder.name,
            "wins": beats(labels, odds, active),
            "loses": beats(labels, active, odds),
            "new": polarity_metrics(labels, odds),
            "active": polarity_metrics(labels, active),
        }
        all_labels += labels
        all_odds += odds
    return {
        "recipe": asdict(model.recipe),
        "languages": languages,
        "reviews": {name: len(split) for name, split in vars(splits).items()},
        "metrics": polarity_metrics(all_labels, all_odds) if languages else {},
        "comparison": comparison,
    }


def judge_lessons(
    organisation: Organisation, lessons: "Lessons", comparison: dict[str, Any], activation: str
) -> dict[str, Any]:
    """Say, for each language with corrections, whether they are reason enough to take it over.

    They are if they differ from the active model's, and polarity gets no worse. So unless the new
    model is better at polarity, it leaves that to the bundled model wherever the active one does.
    """
    active_models, counts, verdicts = active_models_of(organisation), lessons.edit_counts, {}
    for language in sorted({*counts, *active_models.own}):
        holder, contest = active_models.version_for(language), comparison.get(language)
        known = (
            own_model(holder.name).lessons.of_language(language) if holder.organisation_id else []
        )
        if not (known or language in counts):
            continue
        is_own = bool(contest and (contest["wins"] or activation == "always"))
        keeps_bundled = has_bundled_polarity(holder, language)
        is_no_worse = keeps_bundled or bool(contest and not contest["loses"])
        verdicts[language] = {
            "count": counts.get(language, 0),
            "against": holder.name,
            "wins": is_no_worse and known != lessons.of_language(language),
            "bundled_polarity": not is_own and (keeps_bundled or not contest),
        }
    return verdicts


def languages_to_activate(
    organisation: Organisation, model_card: dict[str, Any], activation: str
) -> list[str]:
    """Return the languages to take over. A win counts only against a model that is still active."""
    if activation != "if-better":
        return list(model_card["languages"]) if activation == "always" else []
    active_models = active_models_of(organisation)
    return sorted(
        {
            language
            for contests in (model_card["comparison"], model_card["corrections"])
            for language, contest in contests.items()
            if contest["wins"] and contest["against"] == active_models.version_for(language).name
        }
    )


def bundled_log_odds(reviews: list[Labelled]) -> list[float]:
    analyses = bundled_model().predict([review.reading for review in reviews])
    return [analysis.log_odds if analysis else 0 for analysis in analyses]
