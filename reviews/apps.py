from django.apps import AppConfig


class ReviewsConfig(AppConfig):
    name = "reviews"

    def ready(self) -> None:
        from hotelplatform.accounts.hooks import ORGANISATION_FOLDERS
        from hotelplatform.common.hooks import (
            EXPIRY_COLUMNS,
            OUTBOXES,
            PERIODIC_TASKS,
            REBUILT_TABLES,
        )
        from hotelplatform.intake.hooks import IMPORTERS
        from hotelplatform.runs.jobs import JOBS
        from reviews.hooks import AFTER_CHANGING, AFTER_CORRECTING, AFTER_ERASING

        JOBS.register("reviews.scoring.jobs.ScoreReviews", "score_reviews")
        JOBS.register("reviews.training.jobs.TrainSentiment", "train_sentiment")
        JOBS.register("reviews.keywords.jobs.ApplyKeywords", "apply_keywords")
        OUTBOXES.register("reviews.alerts.mail.AlertOutbox", "alert_mail")
        PERIODIC_TASKS.register("reviews.storing.expiring.delete_expired_reviews")
        PERIODIC_TASKS.register("reviews.indexes.segments.build_search_index")
        REBUILT_TABLES.update(
            ["reviews_replycache", "reviews_searchsegment", "reviews_searchshard"]
        )
        PERIODIC_TASKS.register("reviews.figures.totals.renewing.renew_changed_figures")
        REBUILT_TABLES.update(
            ["reviews_hotelsummary", "reviews_totalsblock", "reviews_runningtotal"]
        )
        AFTER_CHANGING.register("reviews.indexes.lists.update_lists")
        AFTER_CHANGING.register("reviews.indexes.segments.note_changes")
        EXPIRY_COLUMNS["reviews.Review"] = "expires_at"
        IMPORTERS.register("reviews.sources.files.importer.ReviewImporter", "reviews")
        AFTER_CORRECTING.register("reviews.alerts.urgent.follow_correction")
        AFTER_ERASING.register("reviews.training.requests.discard_idle_requests")
        ORGANISATION_FOLDERS.register("reviews.training.requests.training_folders")
