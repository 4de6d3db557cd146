from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "hotelplatform.accounts"

    def ready(self) -> None:
        from hotelplatform.common.hooks import NIGHTLY_TASKS, SECRET_COLUMNS

        NIGHTLY_TASKS.register("hotelplatform.accounts.services.forget_expired")
        NIGHTLY_TASKS.register("hotelplatform.accounts.submissions.delete_old_submissions")
        SECRET_COLUMNS["mfa.Authenticator"] = "data"
