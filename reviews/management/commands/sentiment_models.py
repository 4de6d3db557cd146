from typing import Any

from hotelplatform.accounts.commands import OrganisationCommand
from hotelplatform.accounts.queries import organisation_named
from reviews.results.active_models import active_models_of, own_versions


class Command(OrganisationCommand):
    help = "Print the model card of each trained sentiment model, oldest first, as JSON Lines."

    def handle(self, org: str, **options: Any) -> None:
        organisation = organisation_named(org)
        active_models = active_models_of(organisation)
        for version in own_versions(organisation):
            active = active_models.languages_of(version)
            created = version.created_at.isoformat(timespec="seconds")
            self.write_json(
                {"version": version.name, "created": created, "active_for": active, **version.card}
            )
