from collections.abc import Iterator
from functools import partial

from django.utils.translation import gettext_lazy as _

from hotelplatform.accounts.models import Organisation
from hotelplatform.runs.jobs import SCORING, TRAINING, Job, Payload, id_chunks
from hotelplatform.runs.leases import report_progress
from hotelplatform.runs.models import Run
from listings.models import Market
from listings.prediction.queries import market_versions, pending_listings
from listings.prediction.scoring import score_listings, train_market
from mlcore.errors import UserError


def _plan(organisation: Organisation) -> Iterator[tuple[int, Payload]]:
    for market_id, version in market_versions(organisation).items():
        pending = pending_listings(organisation, version)
        yield from id_chunks(pending.values_list("pk", flat=True), market=market_id)


def _backlog(organisation: Organisation) -> tuple[int, None]:
    versions = market_versions(organisation).values()
    return sum(pending_listings(organisation, version).count() for version in versions), None


def _score(run: Run, payload: Payload) -> int:
    return score_listings(run.organisation, payload["market"], payload["ids"])


def _train(run: Run, payload: Payload) -> int:
    if not (market := Market.objects.of(run.organisation).filter(pk=run.subject).first()):
        raise UserError("Its market is gone.")
    train_market(market, partial(report_progress, run))
    return 0


SCORE_LISTINGS = Job(_("Score listings"), SCORING, _score, _plan, backlog=_backlog)
TRAIN_OFFERS = Job(_("Train a market's model"), TRAINING, _train)
