"""Offers each source that takes replies as the reply channel of the reviews that it brought."""

from collections.abc import Sequence

from reviews.models import Reply, Review
from reviews.replies.channels import ReplyChannel, ReplyRefused, SiteReply
from reviews.sources.connectors.client import calling
from reviews.sources.connectors.connector import ReplyLimit
from reviews.sources.connectors.errors import Refused
from reviews.sources.connectors.models import SyncedReview
from reviews.sources.connectors.records import RemoteReply
from reviews.sources.connectors.registry import connector_class, connector_of


class SourceChannel(ReplyChannel):
    def __init__(self, link: SyncedReview, limit: ReplyLimit) -> None:
        self._source, self._remote_id = link.property.source, link.remote_id
        self.limit, self.unit = limit.length, limit.unit

    def post(self, text: str) -> SiteReply:
        connector = connector_of(self._source)
        try:
            with calling(connector):
                return site_reply(connector.post_reply(self._remote_id, text))
        except Refused as refusal:
            if refusal.status:
                raise ReplyRefused(refusal.message) from None
            raise  # No token could be had, which may pass.

    def read_back(self) -> SiteReply | None:
        connector = connector_of(self._source)
        with calling(connector):
            reply = connector.read_reply(self._remote_id)
        return site_reply(reply) if reply else None


def channels_of(reviews: Sequence[Review]) -> dict[int, ReplyChannel]:
    by_id = {review.pk: review for review in reviews}
    channels: dict[int, ReplyChannel] = {}
    for link in SyncedReview.objects.filter(review__in=by_id).select_related("property__source"):
        review = by_id[link.review_id]
        limit = connector_class(link.property.source.kind).reply_limit(review.source)
        if limit and (review.full_text or not limit.needs_words):
            channels[review.pk] = SourceChannel(link, limit)
    return channels


def site_reply(reply: RemoteReply) -> SiteReply:
    return SiteReply(Reply.State(reply.state), reply.text, reply.reason)
