"""The JSON of a market, with or without its active model."""

from rest_framework import serializers

from hotelplatform.api.fields import Output
from listings.models import Market


class MarketSerializer(Output):
    id = serializers.IntegerField()
    name = serializers.CharField()
    snapshot_date = serializers.DateField(allow_null=True)


class MarketAndModelSerializer(MarketSerializer):
    model_version = serializers.SerializerMethodField(help_text="It is null until one is trained.")

    def get_model_version(self, market: Market) -> str | None:
        version = self.context["versions"].get(market.pk)
        return version.name if version else None
