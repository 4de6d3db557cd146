from django.utils.translation import gettext_lazy as _

from hotelplatform.runs.jobs import SCORING, TRAINING, Job, Payload
from hotelplatform.runs.models import Run
from reviews import backlog
from reviews.alerts import watch_hotels
from reviews.scoring import blame_review, score_reviews
from reviews.training import retry_training, train_version


def _work(run: Run, payload: Payload) -> int:
    if "hotels" in payload:
        watch_hotels(run.organisation, payload["hotels"])
        return 0
    return score_reviews(run.organisation, payload["ids"])


SCORE_REVIEWS = Job(
    _("Score reviews"),
    SCORING,
    _work,
    backlog.plan,
    backlog.survey,
    backlog.backlog,
    blame_review,
    backlog.put_back,
)
TRAIN_SENTIMENT = Job(
    _("Train a sentiment model"), TRAINING, lambda run, _: train_version(run), retry=retry_training
)
