from collections.abc import Iterable

from django.utils.translation import gettext_lazy as _

from hotelplatform.accounts.models import Organisation
from hotelplatform.runs.jobs import SCORING, TRAINING, Job, Payload, id_chunks
from hotelplatform.runs.models import Run
from reviews.alerts import watch_hotels
from reviews.digests import outdated_hotels
from reviews.queries import unscored_reviews
from reviews.scoring import basis_of, score_reviews
from reviews.training import retry_training, train_version
from reviews.versions import refresh_prior, serving_of
from reviews.vocabulary import current_vocabulary

HOTELS_AT_ONCE = 50


def _plan(organisation: Organisation) -> Iterable[tuple[int, Payload]]:
    """Reviews first. Once none is left, the hotels whose figures they changed."""
    refresh_prior(organisation)
    serving = serving_of(organisation)
    unscored = unscored_reviews(organisation, serving, basis_of(serving, current_vocabulary()))
    if chunks := list(id_chunks(unscored.values_list("pk", flat=True))):
        return chunks
    hotels = outdated_hotels(organisation, serving, or_unwatched=True)
    ids = list(hotels.order_by("pk").values_list("pk", flat=True))
    starts = range(0, len(ids), HOTELS_AT_ONCE)
    return [(0, {"hotels": ids[start : start + HOTELS_AT_ONCE]}) for start in starts]


def _work(run: Run, payload: Payload) -> int:
    if "hotels" in payload:
        watch_hotels(run.organisation, payload["hotels"])
        return 0
    return score_reviews(run.organisation, payload["ids"])


SCORE_REVIEWS = Job(_("Score reviews"), SCORING, _work, _plan)
TRAIN_SENTIMENT = Job(
    _("Train a sentiment model"), TRAINING, lambda run, _: train_version(run), retry=retry_training
)
