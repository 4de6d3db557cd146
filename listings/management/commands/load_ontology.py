from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hotelplatform.accounts.commands import OrganisationCommand
from hotelplatform.accounts.queries import organisation_named
from listings.markets.services import store_ontology
from mlcore.graph.ontology import MAX_BYTES, read_ontology


class Command(OrganisationCommand):
    help = "Add the amenity classes of the official TAO file to ours, from the next training on."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, org: str, **options: Any) -> None:
        organisation = organisation_named(org)
        with file.open("rb") as opened:
            classes = read_ontology(opened.read(MAX_BYTES + 1))
        store_ontology(organisation, classes)
        self.write_json({"classes_added": len(classes)})
