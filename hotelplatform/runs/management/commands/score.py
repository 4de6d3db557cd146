from typing import Any

from django.core.management import CommandParser

from hotelplatform.common.commands import PlatformCommand
from hotelplatform.runs.foreground import score_everything
from hotelplatform.runs.jobs import scoring_jobs


class Command(PlatformCommand):
    help = "Do the nightly job now: score all that is unscored, and return when done."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true")
        parser.add_argument("--retry", action="store_true", help="also what was set aside")

    def handle(self, json: bool, retry: bool, **options: Any) -> None:
        counts = dict.fromkeys(scoring_jobs(), 0)
        for run in score_everything(put_back=retry):
            counts[run.kind] += run.done
        if json:
            self.write_json(counts)
        else:
            for kind, count in counts.items():
                self.stdout.write(f"{scoring_jobs()[kind].label}: {count:,} done.")
