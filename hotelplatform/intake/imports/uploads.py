"""A file from the browser or the API: it is kept, previewed, and imported by a worker."""

import datetime as dt
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from hotelplatform.accounts.models import Organisation
from hotelplatform.intake.columns.opening import Files, Unreadable
from hotelplatform.intake.columns.options import Options
from hotelplatform.intake.columns.report import Problem, Report
from hotelplatform.intake.columns.table import Table
from hotelplatform.intake.imports.forms import ORDER_NAMES
from hotelplatform.intake.imports.importer import importer_of
from hotelplatform.intake.imports.importing import Progress, new_import, open_sources, run_import
from hotelplatform.intake.models import Import
from hotelplatform.runs.services import request_run
from mlcore.errors import UserError

PREVIEW_ROWS = 8
KEPT_FOR = dt.timedelta(days=1)


@dataclass(frozen=True)
class Preview:
    table: Table | None  # The first, or the one in question.
    question: str = ""  # What must be settled before it can be imported.
    summary: dict[str, str] = field(default_factory=dict)
    rows: list[dict[str, Any]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def keep_upload(
    organisation: Organisation,
    kind: str,
    file: "UploadedFile[bytes]",
    target: str,
    options: Options,
) -> Import:
    order = new_import(organisation, kind, file.name or "upload", target, options)
    order.upload.save(uuid.uuid4().hex, file, save=False)
    with transaction.atomic():
        organisation.lock()  # So that ids are committed in order, as paging needs.
        order.save()
    return order


def correct(order: Import, target: str, options: Options) -> None:
    is_recoded = options.columns and options.encoding != order.options["encoding"]
    before = preview_of(order).table if is_recoded else None
    order.target, order.options = target, asdict(options)
    if before and (after := preview_of(order).table) and len(after.header) == len(before.header):
        # The headers read otherwise in the new encoding, but the columns are where they were.
        renamed = dict(zip(before.header, after.header, strict=True))
        columns = {name: renamed.get(header, header) for name, header in options.columns.items()}
        order.options["columns"] = columns
    Import.objects.filter(pk=order.pk, state=Import.State.PREVIEW).update(
        target=order.target, options=order.options
    )


def preview_of(order: Import) -> Preview:
    """The whole file is surveyed as the import will survey it, so the two cannot differ."""
    report = Report()
    try:
        with _files(order) as files, open_sources(order, files, report) as (importer, sources):
            first = next((batch for source in sources for batch in source.batches()), [])
            shapes = {source.table.shape.name for source in sources} - {""}
            orders = {one for source in sources for one in source.date_orders.values()}
            summary = {
                "Rows": f"{sum(source.row_count for source in sources):,}",
                "Files or sheets": f"{len(sources):,}" if len(sources) > 1 else "",
                "Known as": ", ".join(sorted(shapes)),
                "Dates in figures": ", ".join(sorted(str(ORDER_NAMES[one]) for one in orders)),
                **importer.summary(),
            }
            rows = list(map(importer.shown, first[:PREVIEW_ROWS]))
    except UserError as error:
        return Preview(error.table if isinstance(error, Unreadable) else None, str(error))
    filled = [heading for heading in next(iter(rows), ()) if any(row[heading] for row in rows)]
    rows = [{heading: row[heading] for heading in filled} for row in rows]
    summary = {heading: text for heading, text in summary.items() if text}
    return Preview(
        sources[0].table, "", summary, rows, report.notes, report.problems[:PREVIEW_ROWS]
    )


@transaction.atomic
def start(order: Import) -> None:
    """Or, after a failure, go on."""
    order.organisation.lock()
    order.refresh_from_db()
    if order.state in (Import.State.PREVIEW, Import.State.IMPORTING) and order.upload:
        order.state = Import.State.IMPORTING
        order.run = request_run(order.organisation, "import_file", str(order.pk))
        order.save(update_fields=["state", "run"])


def resume(order: Import) -> None:
    if order.state != Import.State.IMPORTING or not order.upload:
        raise UserError("This import cannot go on. Upload the file again: nothing will be doubled.")
    start(order)


def import_upload(order: Import, progress: Progress) -> None:
    if order.state == Import.State.IMPORTING:
        with _files(order) as files:
            run_import(order, files, progress)
    _delete_file(order)
    importer_of(order.kind)(order.organisation, order.target).score_soon()


def discard(order: Import) -> None:
    if Import.objects.filter(pk=order.pk, state=Import.State.PREVIEW).delete()[0]:
        order.upload.delete(save=False)


def delete_abandoned_uploads() -> None:
    old = Import.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).exclude(upload="")
    for order in old.select_related("run"):
        if order.state == Import.State.PREVIEW:
            discard(order)
        elif not order.is_busy:
            _delete_file(order)


def _delete_file(order: Import) -> None:
    order.upload.delete(save=False)
    order.save(update_fields=["upload"])


@contextmanager
def _files(order: Import) -> Iterator[Files]:
    try:
        file = order.upload.open("rb")
    except FileNotFoundError:
        raise UserError(
            "The uploaded file is missing. Every worker needs the same HOTELPLATFORM_DATA folder."
        ) from None
    with file:
        yield [(order.name, file)]
