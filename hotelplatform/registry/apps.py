from django.apps import AppConfig


class RegistryConfig(AppConfig):
    name = "hotelplatform.registry"

    def ready(self) -> None:
        from hotelplatform.accounts.hooks import DELETED_LAST

        DELETED_LAST.append(self.get_model("ModelVersion"))
