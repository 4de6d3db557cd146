from collections.abc import Iterator

from hotelplatform.accounts.models import Organisation
from hotelplatform.runs.jobs import SCORING, Job, Payload, id_chunks
from hotelplatform.runs.models import Run
from reviews.queries import sentiment_version, unscored_reviews
from reviews.scoring import score_reviews


def _plan(organisation: Organisation) -> Iterator[tuple[int, Payload]]:
    unscored = unscored_reviews(organisation, sentiment_version())
    return id_chunks(unscored.values_list("pk", flat=True))


def _work(run: Run, payload: Payload) -> int:
    return score_reviews(run.organisation, payload["ids"])


SCORE_REVIEWS = Job("Score reviews", SCORING, _work, _plan)
