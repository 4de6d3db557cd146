from typing import Any

from hotelplatform.accounts.commands import OrganisationCommand
from hotelplatform.accounts.queries import organisation_named
from reviews.results.active_models import own_versions, serving_of


class Command(OrganisationCommand):
    help = "Print each trained sentiment model's card, oldest first, as JSON Lines."

    def handle(self, org: str, **options: Any) -> None:
        organisation = organisation_named(org)
        serving = serving_of(organisation)
        for version in own_versions(organisation):
            active = serving.languages_of(version)
            created = version.created_at.isoformat(timespec="seconds")
            self.write_json(
                {"version": version.name, "created": created, "active_for": active, **version.card}
            )
