from django.apps import AppConfig


class EventsConfig(AppConfig):
    name = "hotelplatform.events"

    def ready(self) -> None:
        from hotelplatform.common.hooks import NIGHTLY_TASKS, OUTBOXES, SECRET_COLUMNS

        NIGHTLY_TASKS.register("hotelplatform.events.feed.delete_old_events")
        OUTBOXES.register("hotelplatform.events.webhooks.WebhookOutbox", "webhooks")
        SECRET_COLUMNS["events.Webhook"] = "secret"
