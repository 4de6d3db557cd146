from typing import Any

from django.core.management import CommandParser

from hotelplatform.accounts.queries import organisation_named
from hotelplatform.common.commands import PlatformCommand
from mlcore.errors import UserError
from reviews.keywords.services import add_missing_topics
from reviews.keywords.vocabulary_file import topics_in_file, vocabulary_path

WHERE = "Each organisation edits its own topics in the app, under Own topics (/topics/)."


class Command(PlatformCommand):
    help = "Say where topics are edited, and check or carry over a vocabulary file of version 0.4."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--org", metavar="SLUG", help="add the file's topics that it lacks")

    def execute(self, *args: Any, **options: Any) -> Any:
        self.needs_database = options.get("org") is not None
        return super().execute(*args, **options)

    def handle(self, org: str | None, **options: Any) -> None:
        path, topics = vocabulary_path(), topics_in_file()
        if org is not None:
            if not path.exists():
                raise UserError("There is no file {path}.", path=path)
            count = add_missing_topics(organisation_named(org), topics)
            self.stdout.write(f"Topics added from {path}: {count:,}.")
        elif path.exists():
            self.stdout.write(
                f"Editing {path} no longer has an effect. Topics that it adds: {len(topics):,}. "
                "To give an organisation those that it lacks, add --org SLUG."
            )
        self.stdout.write(WHERE)
