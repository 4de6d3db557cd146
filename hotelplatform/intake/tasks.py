from functools import partial

from hotelplatform.intake.queries import imports_of
from hotelplatform.intake.undoing import undo
from hotelplatform.intake.uploads import import_upload
from hotelplatform.runs.jobs import SCORING, Job, Payload
from hotelplatform.runs.models import Run
from hotelplatform.runs.services import report_progress


def _import(run: Run, payload: Payload) -> int:
    import_upload(imports_of(run.organisation).get(pk=run.subject), partial(report_progress, run))
    return 0


def _undo(run: Run, payload: Payload) -> int:
    undo(imports_of(run.organisation).get(pk=run.subject), partial(report_progress, run))
    return 0


# Not on the training queue, where they could wait for hours.
IMPORT_FILE = Job("Import a file", SCORING, _import)
UNDO_IMPORT = Job("Undo an import", SCORING, _undo)
