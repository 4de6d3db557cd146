"""Runs an import, for a command, an upload and the API alike."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict

from django.db import transaction
from django.utils import timezone

from hotelplatform.accounts.models import Organisation
from hotelplatform.common.bulk import refresh_statistics
from hotelplatform.common.cleaning import clean_name, limited
from hotelplatform.intake.columns.formats import layout_of
from hotelplatform.intake.columns.opening import Files, open_tables
from hotelplatform.intake.columns.options import Options
from hotelplatform.intake.columns.reader import Record, Source
from hotelplatform.intake.columns.report import Problem, Report
from hotelplatform.intake.columns.table import Row
from hotelplatform.intake.imports.importer import Importer, importer_of
from hotelplatform.intake.imports.queries import remembered_columns
from hotelplatform.intake.imports.rejected import RejectedRows
from hotelplatform.intake.imports.writer import Ledger
from hotelplatform.intake.models import MAX_NAME, ColumnChoice, Import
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
    if order.pk and not order.batches_done:  # An upload may have waited in its preview.
        order.started_at = timezone.now()
        order.save(update_fields=["started_at"])
    with open_sources(order, files, report) as (importer, sources):
        if not order.pk:
            order.state = Import.State.IMPORTING
            order.save()
        _remember(order, sources)
        fields = [
            name
            for name in layout_of(order.kind).headers
            if name == importer.container_field or any(name in s.table for s in sources)
        ]
        with RejectedRows(["file", "row", "reason", *fields]) as rejected:
            done, total = 0, sum(source.row_count for source in sources)
            for number, batch in enumerate(_batches(order, importer, sources, rejected)):
                progress(done + report.counts.total(), total)
                _store(order, importer, number, batch)
                done += len(batch)
                if number in REFRESH_AFTER_BATCHES:
                    refresh_statistics(importer.model._meta.db_table)
            importer.finish()
            progress(total, total)
            rejected.attach_to(order)
    _complete(order, importer, report)
    return report


def _batches(
    order: Import, importer: Importer, sources: Sequence[Source], rejected: RejectedRows
) -> Iterator[list[Record]]:
    def on_reject(problem: Problem, row: Row) -> None:
        rejected.add(importer.rejected_cells(row) | asdict(problem))

    for source in sources:
        importer.begin(order, source)
        yield from source.batches(on_reject=on_reject)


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
    else:
        importer.recall(batch)


@transaction.atomic
def _complete(order: Import, importer: Importer, report: Report) -> None:
    _locked(order)
    report.counts.update(order.counts)
    order.counts, order.notes, order.state = report.counts, report.notes, Import.State.DONE
    order.problems = [asdict(problem) for problem in report.problems[:PROBLEMS_KEPT]]
    order.save(update_fields=["counts", "notes", "problems", "state", "rejected_rows"])
    importer.completed(order)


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
