from django.apps import AppConfig


class ApiConfig(AppConfig):
    name = "hotelplatform.api"

    def ready(self) -> None:
        from hotelplatform.common.hooks import NIGHTLY_TASKS, SECRET_COLUMNS

        NIGHTLY_TASKS.register("hotelplatform.api.idempotency.delete_old_answers")
        SECRET_COLUMNS["api.Answer"] = "body"
