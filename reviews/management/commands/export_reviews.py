from typing import Any

from hotelplatform.accounts.commands import OrganisationCommand
from hotelplatform.accounts.queries import organisation_named
from reviews.queries import scored_reviews
from reviews.results import review_fields


class Command(OrganisationCommand):
    help = "Print every review with its result, as JSON Lines."

    def handle(self, org: str, **options: Any) -> None:
        reviews = scored_reviews(organisation_named(org)).select_related("hotel").order_by("pk")
        for review in reviews.iterator(chunk_size=500):
            self.write_json({"hotel": review.hotel.name, **review_fields(review)})
