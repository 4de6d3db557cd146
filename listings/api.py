from typing import Any

from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hotelplatform.api.access import organisation_of
from hotelplatform.hotels.models import Hotel
from hotelplatform.hotels.queries import hotel_or_404
from listings.models import MAX_LABEL, Market
from listings.queries import hotel_positioning, market_or_404
from listings.services import claim_listing


class MarketSerializer(serializers.ModelSerializer[Market]):
    class Meta:
        model = Market
        fields = ["id", "name", "snapshot_date"]


class StandingSerializer(serializers.Serializer[Any]):
    probability = serializers.FloatField()
    percentile = serializers.IntegerField(help_text="Among all listings of the market.")
    market_median = serializers.FloatField()
    market_listings = serializers.IntegerField()


class PositionSerializer(serializers.Serializer[Any]):
    listing = serializers.CharField(source="listing.external_id")
    name = serializers.CharField(source="listing.name")
    price = serializers.FloatField(source="listing.price", allow_null=True)
    market = MarketSerializer(source="listing.market")
    status = serializers.CharField(help_text="scored, pending, or no_model.")
    model_version = serializers.CharField(source="version.name", allow_null=True)
    visit = StandingSerializer(allow_null=True)
    rating = StandingSerializer(allow_null=True)


class PositioningSerializer(serializers.Serializer[Any]):
    offers = PositionSerializer(many=True)


class ClaimSerializer(serializers.Serializer[Any]):
    market = serializers.IntegerField()
    listing = serializers.CharField(max_length=MAX_LABEL, help_text="Its id in the market's file.")


class MarketList(generics.ListAPIView[Market]):
    queryset = Market.objects.none()
    serializer_class = MarketSerializer

    def get_queryset(self) -> QuerySet[Market]:
        return Market.objects.of(organisation_of(self.request))


class Positioning(APIView):
    @extend_schema(responses=PositioningSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The two probabilities of each of the hotel's offers, against its market."""
        return _positioning(hotel_or_404(organisation_of(request), pk))


class Offers(APIView):
    @extend_schema(request=ClaimSerializer, responses=PositioningSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Tie a market's listing to the hotel, as its own offer."""
        hotel = hotel_or_404(organisation_of(request), pk)
        claim = ClaimSerializer(data=request.data)
        claim.is_valid(raise_exception=True)
        market = market_or_404(hotel.organisation, claim.validated_data["market"])
        claim_listing(hotel, market, claim.validated_data["listing"])
        return _positioning(hotel)


def _positioning(hotel: Hotel) -> Response:
    return Response(PositioningSerializer({"offers": hotel_positioning(hotel)}).data)


urlpatterns = [
    path("markets/", MarketList.as_view(), name="markets"),
    path("hotels/<int:pk>/positioning/", Positioning.as_view(), name="positioning"),
    path("hotels/<int:pk>/offers/", Offers.as_view(), name="offers"),
]
