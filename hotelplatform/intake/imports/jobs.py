"""Defines the jobs that import an uploaded file and undo an import."""

from functools import partial

from django.utils.translation import gettext_lazy as _

from hotelplatform.intake.imports.queries import imports_of
from hotelplatform.intake.imports.undoing import request_undo, undo
from hotelplatform.intake.imports.uploads import import_upload, resume
from hotelplatform.intake.models import Import
from hotelplatform.runs.jobs import SCORING, Job
from hotelplatform.runs.progress import report_progress


class ImportJob(Job):
    queue = SCORING  # On the training queue it could wait for hours.
    takes_turns = True

    @property
    def file_import(self) -> Import:
        return imports_of(self.organisation).get(pk=self.run.subject)


class ImportFile(ImportJob):
    label = _("Import a file")

    def start(self) -> None:
        import_upload(self.file_import, partial(report_progress, self.run))

    def restart(self) -> None:
        resume(self.file_import)


class UndoImport(ImportJob):
    label = _("Undo an import")

    def start(self) -> None:
        run = self.run  # A resumed undo counts only the rows that are left.
        undo(
            self.file_import,
            lambda done, total: report_progress(run, run.done + done, run.done + total),
        )

    def restart(self) -> None:
        request_undo(self.file_import)
