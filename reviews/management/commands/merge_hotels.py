from typing import Any

from django.core.management import CommandParser

from hotelplatform.accounts.commands import OrganisationCommand
from hotelplatform.accounts.queries import organisation_named
from hotelplatform.hotels.queries import hotel_named
from reviews.storing.merging import merge_hotels


class Command(OrganisationCommand):
    help = "Move one hotel's reviews, offers and names to another, and remove the first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("hotel", metavar="NAME")
        parser.add_argument("--into", required=True, metavar="NAME", help="the hotel that stays")

    def handle(self, *, org: str, hotel: str, into: str, **options: Any) -> None:
        organisation = organisation_named(org)
        kept = hotel_named(organisation, into)
        merge_hotels(hotel_named(organisation, hotel), kept)
        self.stdout.write(f"{kept.name} now has {kept.review_set.count():,} reviews.")
