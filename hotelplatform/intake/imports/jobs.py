from functools import partial

from django.utils.translation import gettext_lazy as _

from hotelplatform.intake.imports.queries import imports_of
from hotelplatform.intake.imports.undoing import request_undo, undo
from hotelplatform.intake.imports.uploads import import_upload, resume
from hotelplatform.intake.models import Import
from hotelplatform.runs.jobs import SCORING, Job, Payload
from hotelplatform.runs.leases import report_progress
from hotelplatform.runs.models import Run


def _file_import(run: Run) -> Import:
    return imports_of(run.organisation).get(pk=run.subject)


def _import(run: Run, payload: Payload) -> int:
    import_upload(_file_import(run), partial(report_progress, run))
    return 0


def _undo(run: Run, payload: Payload) -> int:
    undo(_file_import(run), partial(report_progress, run))
    return 0


# Not on the training queue, where they could wait for hours.
IMPORT_FILE = Job(_("Import a file"), SCORING, _import, retry=lambda run: resume(_file_import(run)))
UNDO_IMPORT = Job(
    _("Undo an import"), SCORING, _undo, retry=lambda run: request_undo(_file_import(run))
)
