from django.utils.translation import gettext_lazy as _

from hotelplatform.runs.jobs import SCORING, Job, Payload
from hotelplatform.runs.models import Run
from reviews.alerts.drops import check_hotels
from reviews.scoring import backlog
from reviews.scoring.chunks import blame_review, score_reviews


def _work(run: Run, payload: Payload) -> int:
    if "hotels" in payload:
        check_hotels(run.organisation, payload["hotels"])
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
