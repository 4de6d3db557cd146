import hashlib
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hotelplatform.accounts.commands import OrganisationCommand
from hotelplatform.accounts.models import Organisation
from hotelplatform.accounts.queries import organisation_named
from hotelplatform.intake.columns.report import Report
from hotelplatform.intake.imports.commands import add_file_options, file_options, print_remarks
from mlcore.sentiment.own.recipe import ARCHITECTURES, make_recipe
from mlcore.sentiment.own.splits import never_held_out, split_reviews
from reviews.training.labelled import Corpus, file_corpus, stored_corpus, stored_splits
from reviews.training.queries import version_made_by
from reviews.training.requests import TrainingRequest
from reviews.training.services import cancel_trainings, request_training, train_here

NUMBERS = {
    "epochs": int,
    "batch_size": int,
    "max_tokens": int,
    "learning_rate": float,
    "masking_texts": int,
    "seed": int,
}


class Command(OrganisationCommand):
    help = "Train a sentiment model, and activate it where it beats the active one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", nargs="?", type=Path, help="by default, the organisation's rated reviews"
        )
        parser.add_argument("--architecture", choices=ARCHITECTURES)
        parser.add_argument("--encoder", help="a Hugging Face name, or a folder")
        parser.add_argument("--preset", choices=["paper"], help="the settings of Wen et al.")
        parser.add_argument("--knowledge-masking", action="store_true", default=None)
        for name, kind in NUMBERS.items():
            parser.add_argument(f"--{name.replace('_', '-')}", type=kind)
        parser.add_argument(
            "--activate", choices=["if-better", "always", "never"], default="if-better"
        )
        parser.add_argument("--background", action="store_true", help="leave it to a worker")
        parser.add_argument("--cancel", action="store_true", help="stop the unfinished trainings")
        add_file_options(parser)

    def handle(self, org: str, file: Path | None, **options: Any) -> None:
        organisation = organisation_named(org)
        if options["cancel"]:
            self.write_json({"cancelled": [run.pk for run in cancel_trainings(organisation)]})
            return
        choices = ("architecture", "encoder", "knowledge_masking", *NUMBERS)
        if options["encoder"] and Path(options["encoder"]).is_dir():  # A worker runs elsewhere.
            options["encoder"] = str(Path(options["encoder"]).resolve())
        recipe = make_recipe(
            options["preset"] == "paper", **{name: options[name] for name in choices}
        )
        corpus = self._read(organisation, file, options)
        unlabelled = corpus.unlabelled if recipe.knowledge_masking else []
        if file and recipe.knowledge_masking:
            stored = stored_corpus(organisation)
            unlabelled += [*stored.unlabelled, *(review.cued for review in stored.labelled)]
        splits = split_reviews(corpus.labelled) if file else stored_splits(organisation, corpus)
        request = TrainingRequest(
            corpus.source, recipe, options["activate"], splits, never_held_out(unlabelled)
        )
        digest = hashlib.sha256(repr(splits).encode()).hexdigest() if file else ""
        if options["background"]:
            self.write_json({"run": request_training(organisation, request, digest).pk})
        elif version := version_made_by(train_here(organisation, request, digest)):
            for language, contest in version.card["comparison"].items():
                new, active = contest["new"], contest["active"]
                self.say(
                    f"{language}: balanced accuracy {new['recall']:.1%} and log loss "
                    f"{new['log_loss']:.3f}, against the active model's {active['recall']:.1%} "
                    f"and {active['log_loss']:.3f}. "
                    + ("Activated." if language in version.card["activated"] else "Not activated.")
                )
            if not version.card["comparison"]:
                self.say("There are too few rated reviews to learn polarity from.")
            for language, verdict in version.card["corrections"].items():
                self.say(
                    f"{language}: corrected findings learnt: {verdict['count']}. "
                    + ("Activated." if language in version.card["activated"] else "Not activated.")
                )
            self.write_json({"version": version.name, **version.card})

    def _read(self, organisation: Organisation, file: Path | None, given: dict[str, Any]) -> Corpus:
        if file is None:
            return stored_corpus(organisation)
        report = Report()
        with file.open("rb") as opened:
            corpus = file_corpus(file.name, opened, file_options(given), report)
        print_remarks(self, report)
        return corpus
