from django.apps import AppConfig


class ReviewsConfig(AppConfig):
    name = "reviews"

    def ready(self) -> None:
        from hotelplatform.accounts.hooks import ORGANISATION_FOLDERS
        from hotelplatform.intake.hooks import IMPORTERS
        from reviews.hooks import AFTER_ERASING

        IMPORTERS.register("reviews.sources.files.importer.ReviewImporter", "reviews")
        AFTER_ERASING.register("reviews.training.requests.discard_idle_requests")
        ORGANISATION_FOLDERS.register("reviews.training.requests.training_folders")
