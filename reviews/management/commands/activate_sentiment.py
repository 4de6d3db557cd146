from typing import Any

from django.core.management import CommandParser

from hotelplatform.accounts.commands import OrganisationCommand
from hotelplatform.accounts.queries import organisation_named
from mlcore.errors import UserError
from reviews.results.active_models import activate, active_models_of, own_versions, roll_back


class Command(OrganisationCommand):
    help = "Activate a sentiment model whatever it measured, or undo the latest activation."

    def add_arguments(self, parser: CommandParser) -> None:
        choice = parser.add_mutually_exclusive_group(required=True)
        choice.add_argument("model", nargs="?", metavar="VERSION", help="its name, or `bundled`")
        choice.add_argument("--rollback", action="store_true")

    def handle(self, org: str, model: str | None, **options: Any) -> None:
        organisation = organisation_named(org)
        before = active_models_of(organisation)
        if model is None:
            roll_back(organisation)
        elif model in ("bundled", before.bundled.name):
            activate(organisation, None, before.own)
        elif version := own_versions(organisation).filter(name=model).first():
            activate(organisation, version, version.card["languages"])
        else:
            raise UserError(
                "{org} has no model {model!r}. `sentiment_models` lists its own.",
                org=org,
                model=model,
            )
        after = active_models_of(organisation)
        own = {language: version.name for language, version in after.own.items()}
        self.write_json({**own, "other": after.bundled.name})
