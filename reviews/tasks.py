from collections.abc import Iterator

from hotelplatform.accounts.models import Organisation
from hotelplatform.runs.jobs import SCORING, TRAINING, Job, Payload, id_chunks
from hotelplatform.runs.models import Run
from reviews.queries import unscored_reviews
from reviews.scoring import basis_of, score_reviews
from reviews.training import train_version
from reviews.versions import refresh_prior, serving_of
from reviews.vocabulary import current_vocabulary


def _plan(organisation: Organisation) -> Iterator[tuple[int, Payload]]:
    refresh_prior(organisation)
    serving = serving_of(organisation)
    unscored = unscored_reviews(organisation, serving, basis_of(serving, current_vocabulary()))
    return id_chunks(unscored.values_list("pk", flat=True))


def _work(run: Run, payload: Payload) -> int:
    return score_reviews(run.organisation, payload["ids"])


SCORE_REVIEWS = Job("Score reviews", SCORING, _work, _plan)
TRAIN_SENTIMENT = Job("Train a sentiment model", TRAINING, lambda run, _: train_version(run))
