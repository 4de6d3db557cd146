from rest_framework import serializers

from hotelplatform.api.fields import Output
from listings.models import Market


class MarketSerializer(Output):
    id = serializers.IntegerField()
    name = serializers.CharField()
    snapshot_date = serializers.DateField(allow_null=True)


class MarketAndModelSerializer(MarketSerializer):
    model_version = serializers.SerializerMethodField(help_text="Null until it is trained.")

    def get_model_version(self, market: Market) -> str | None:
        version = self.context["versions"].get(market.pk)
        return version.name if version else None
