from typing import Any

from django.core.management import CommandParser

from hotelplatform.accounts.commands import OrganisationCommand
from hotelplatform.accounts.queries import organisation_named
from hotelplatform.intake.exports.commands import add_export_options, print_export
from reviews.reports.exports import review_export


class Command(OrganisationCommand):
    help = "Write every review with its result, as JSON Lines, CSV or XLSX."

    def add_arguments(self, parser: CommandParser) -> None:
        add_export_options(parser)

    def handle(self, org: str, **options: Any) -> None:
        print_export(self, review_export(organisation_named(org)), options)
