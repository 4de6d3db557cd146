from django.apps import AppConfig


class IntakeConfig(AppConfig):
    name = "hotelplatform.intake"

    def ready(self) -> None:
        from hotelplatform.common.hooks import NIGHTLY_TASKS
        from hotelplatform.runs.jobs import JOBS

        JOBS.register("hotelplatform.intake.imports.jobs.ImportFile", "import_file")
        JOBS.register("hotelplatform.intake.imports.jobs.UndoImport", "undo_import")
        NIGHTLY_TASKS.register("hotelplatform.intake.imports.uploads.delete_abandoned_uploads")
