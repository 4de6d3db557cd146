from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hotelplatform.api.access import organisation_of
from hotelplatform.hotels.models import Hotel
from hotelplatform.hotels.queries import hotel_or_404
from listings.models import Market
from listings.positioning import hotel_positioning, position_of
from listings.queries import market_or_404, offer_or_404
from listings.serializers import (
    ChoiceSerializer,
    ClaimSerializer,
    EditSerializer,
    EffectSerializer,
    MarketSerializer,
    OfferSerializer,
    PositioningSerializer,
)
from listings.services import choose_comparables, claim_listing
from listings.whatif import what_if


class MarketList(generics.ListAPIView[Market]):
    queryset = Market.objects.none()
    serializer_class = MarketSerializer

    def get_queryset(self) -> QuerySet[Market]:
        return Market.objects.of(organisation_of(self.request))


class Positioning(APIView):
    @extend_schema(responses=PositioningSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Each of the hotel's offers against its market, and against its comparables."""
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


class OfferDetail(APIView):
    @extend_schema(responses=OfferSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """An own offer's positioning, and what it promises beside what its guests say."""
        offer = offer_or_404(organisation_of(request), pk)
        return Response(OfferSerializer(position_of(offer)).data)


class Comparables(APIView):
    @extend_schema(request=ChoiceSerializer, responses=OfferSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Add listings to the offer's comparables, or take them out."""
        offer = offer_or_404(organisation_of(request), pk)
        choice = ChoiceSerializer(data=request.data)
        choice.is_valid(raise_exception=True)
        choose_comparables(offer, **choice.validated_data)
        return Response(OfferSerializer(position_of(offer)).data)


class WhatIf(APIView):
    stores_nothing = True

    @extend_schema(request=EditSerializer, responses=EffectSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """How an edit would change both probabilities. It stores nothing, so a read key will do."""
        offer = offer_or_404(organisation_of(request), pk)
        edit = EditSerializer(data=request.data)
        edit.is_valid(raise_exception=True)
        return Response(EffectSerializer(what_if(offer, edit.validated_data)).data)


def _positioning(hotel: Hotel) -> Response:
    return Response(PositioningSerializer({"offers": hotel_positioning(hotel)}).data)


urlpatterns = [
    path("markets/", MarketList.as_view(), name="markets"),
    path("hotels/<int:pk>/positioning/", Positioning.as_view(), name="positioning"),
    path("hotels/<int:pk>/offers/", Offers.as_view(), name="offers"),
    path("offers/<int:pk>/", OfferDetail.as_view(), name="offer"),
    path("offers/<int:pk>/comparables/", Comparables.as_view(), name="comparables"),
    path("offers/<int:pk>/what-if/", WhatIf.as_view(), name="what-if"),
]
