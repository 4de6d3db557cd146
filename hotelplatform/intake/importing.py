"""Runs an import, for a command, an upload and the API alike."""

import tempfile
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict

from django.core.files import File
from django.db import transaction

from hotelplatform.accounts.models import Organisation
from hotelplatform.bulk import refresh_statistics
from hotelplatform.intake.importer import Importer, importer_of
from hotelplatform.intake.ledger import Ledger
from hotelplatform.intake.models import MAX_NAME, ColumnChoice, Import
from hotelplatform.intake.opening import Files, open_tables
from hotelplatform.intake.options import Options
from hotelplatform.intake.queries import remembered_columns
from hotelplatform.intake.report import REJECTED, Problem, Report
from hotelplatform.intake.shapes import layout_of
from hotelplatform.intake.source import Record, Source
from hotelplatform.intake.table import Row
from hotelplatform.intake.values import clean_name, limited
from hotelplatform.intake.writers import csv_line
from mlcore.errors import UserError

PROBLEMS_KEPT = 200
# At each doubling. Below 64 batches, fresh statistics would change no plan.
REFRESH_AFTER_BATCHES = {64 * 2**doublings for doublings in range(16)}

Progress = Callable[[int, int], object]


def new_import(
    organisation: Organisation, kind: str, name: str, target: str, options: Options
) -> Import:
    """Not yet saved."""
    return Import(
        organisation=organisation,
        kind=kind,
        name=clean_name(name)[:MAX_NAME],
        target=limited(clean_name(target), "name", MAX_NAME),
        options=asdict(options),
        remembered=remembered_columns(organisation, kind),
    )


@contextmanager
def open_sources(
    order: Import, files: Files, report: Report
) -> Iterator[tuple[Importer, Sequence[Source]]]:
    """Surveys every file, and stores nothing."""
    importer = importer_of(order.kind)(order.organisation, order.target)
    layout, options = layout_of(order.kind), Options(**order.options)
    with open_tables(files, layout, options, report, order.remembered) as tables:
        yield importer, importer.sources(tables, report)


def run_import(order: Import, files: Files, progress: Progress) -> Report:
    """Import all the files, or none if one is unreadable. Called again, it resumes."""
    report = Report()
    with (
        open_sources(order, files, report) as (importer, sources),
        tempfile.TemporaryFile() as rejected,
    ):
        if not order.pk:
            order.state = Import.State.IMPORTING
            order.save()
        _remember(order, sources)
        fields = [
            name for name in layout_of(order.kind).headers if any(name in s.table for s in sources)
        ]
        rejected.write(csv_line(["file", "row", "reason", *fields], first=True))

        def on_reject(problem: Problem, row: Row) -> None:
            cells = (row.cells.get(name, "") for name in fields)
            rejected.write(csv_line([problem.file, problem.row, problem.reason, *cells]))

        done, total = 0, sum(source.row_count for source in sources)
        batches = (batch for source in sources for batch in source.batches(on_reject=on_reject))
        for number, batch in enumerate(batches):
            progress(done + report.counts.total(), total)
            _store(order, importer, number, batch)
            done += len(batch)
            if number in REFRESH_AFTER_BATCHES:
                refresh_statistics(importer.model._meta.db_table)
        importer.finish()
        progress(total, total)
        if report.counts[REJECTED]:
            order.rejected_rows.save(f"{uuid.uuid4().hex}.csv", File(rejected), save=False)
    _complete(order, report)
    return report


@transaction.atomic
def _store(order: Import, importer: Importer, number: int, batch: list[Record]) -> None:
    """The batch and its tally are one transaction, so a restart cannot lose or double it."""
    tally = _locked(order)
    undoing = Import.objects.of(order.organisation).filter(state=Import.State.UNDOING)
    if undoing.filter(kind=order.kind, run__state__in=["queued", "running"]).exists():
        raise UserError("An earlier import is being undone. Try again when that is done.")
    if number >= order.batches_done:
        ledger = Ledger(order)
        order.counts = Counter(order.counts) + Counter(importer.store(batch, ledger))
        order.batches_done += 1
        ledger.close()
        order.save(update_fields=tally)


@transaction.atomic
def _complete(order: Import, report: Report) -> None:
    _locked(order)
    report.counts.update(order.counts)
    order.counts, order.notes, order.state = report.counts, report.notes, Import.State.DONE
    order.problems = [asdict(problem) for problem in report.problems[:PROBLEMS_KEPT]]
    order.save(update_fields=["counts", "notes", "problems", "state", "rejected_rows"])


def _locked(order: Import) -> list[str]:
    """Take the lock and read the tally anew. Returns the tally's fields."""
    order.organisation.lock()
    tally = ["batches_done", "counts", "made", "builds_on"]
    order.refresh_from_db(fields=[*tally, "state"])
    if order.state != Import.State.IMPORTING:
        raise UserError("The import was undone or finished elsewhere meanwhile.")
    return tally


def _remember(order: Import, sources: Sequence[Source]) -> None:
    for digest, chosen in {
        s.table.digest: s.table.chosen for s in sources if s.options.columns
    }.items():
        ColumnChoice.objects.update_or_create(
            organisation=order.organisation,
            kind=order.kind,
            header=digest,
            defaults={"columns": chosen, "last_import": order},
        )
