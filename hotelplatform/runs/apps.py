from django.apps import AppConfig


class RunsConfig(AppConfig):
    name = "hotelplatform.runs"

    def ready(self) -> None:
        from hotelplatform.accounts.hooks import DELETED_FIRST
        from hotelplatform.common.hooks import NIGHTLY_TASKS, PERIODIC_TASKS

        DELETED_FIRST.append(self.get_model("Run"))
        # This comes after the earlier apps' nightly tasks, which delete rows.
        NIGHTLY_TASKS.register("hotelplatform.common.wiping.rebuild_after_deletions")
        PERIODIC_TASKS.register("hotelplatform.common.wiping.finish_wiping")
