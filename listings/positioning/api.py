from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from hotelplatform.api.views import ApiView, operation
from listings.markets.queries import listing_with_id, market_or_404
from listings.models import Listing
from listings.offers import inputs
from listings.offers.claiming import claim_listing, release_listing
from listings.offers.entering import save_offer
from listings.offers.queries import own_offers
from listings.positioning import serializers as shapes
from listings.positioning.positions import Position, hotel_positioning, position_of, positions_of
from listings.positioning.serializers import ChoiceSerializer
from listings.positioning.services import choose_comparables
from listings.positioning.whatif import predict, what_if

DESCRIBED = {
    "name": "Bright flat by the harbour",
    "room_type": "Entire home/apt",
    "accommodates": 2,
    "bedrooms": 1,
    "price": 95,
    "minimum_nights": 2,
    "amenities": ["Wifi", "Kitchen"],
}


class OfferView(ApiView):
    def offers(self) -> QuerySet[Listing]:
        return self.reachable(own_offers(self.organisation))

    def offer(self, pk: int) -> Listing:
        return get_object_or_404(self.offers(), pk=pk)

    def is_anothers(self, listing: Listing) -> bool:
        is_owned = bool(listing.hotel_id) and not self.offers().filter(pk=listing.pk).exists()
        return is_owned or bool(self.others_listings([listing.external_id]))


class Predict(ApiView):
    stores_nothing = True

    @operation(
        "predict_offer",
        shapes.PredictionSerializer,
        body=inputs.OfferFieldsSerializer,
        example=DESCRIBED,
    )
    def post(self, request: Request, pk: int) -> Response:
        """Both probabilities of an offer in this market. It stores nothing."""
        predicted = predict(market_or_404(self.organisation, pk), self.given)
        return Response(shapes.PredictionSerializer(predicted).data)


class Positioning(ApiView):
    @operation("get_positioning", shapes.PositioningSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Each of the hotel's offers against its market, and against its comparables."""
        return _positioning(hotel_positioning(self.hotel(pk)))


class Claim(OfferView):
    @operation(
        "claim_listing",
        shapes.PositioningSerializer,
        body=inputs.ClaimSerializer,
        example={"market": 1, "listing": "7"},
    )
    def post(self, request: Request, pk: int) -> Response:
        """Tie a market's listing to the hotel, as its own offer. The reply holds that one."""

        def claim() -> Response:
            hotel, market = self.hotel(pk), market_or_404(self.organisation, self.given["market"])
            if self.is_anothers(listing := listing_with_id(market, self.given["listing"])):
                raise Http404
            claim_listing(hotel, market, listing.external_id)
            return _positioning([position_of(self.offer(listing.pk))])

        return self.once(claim)


class OfferList(OfferView):
    @operation("list_offers", shapes.OfferSummarySerializer(many=True), query=inputs.OfferQuery)
    def get(self, request: Request) -> Response:
        """One's own offers, claimed or entered."""
        offers, given = self.offers(), self.filters
        if "hotel" in given:
            offers = offers.filter(hotel=self.hotel(given["hotel"]))
        if "market" in given:
            offers = offers.filter(market=market_or_404(self.organisation, given["market"]))
        if "listing" in given:
            offers = offers.filter(external_id=given["listing"])
        positions = positions_of(self.organisation, self.paginate_queryset(offers) or ())
        return self.get_paginated_response(shapes.OfferSummarySerializer(positions, many=True).data)

    @operation(
        "save_offer",
        dict.fromkeys((200, 201), shapes.OfferSummarySerializer),
        body=inputs.NewOfferSerializer,
        example={"hotel": 1, "market": 1, "listing": "flat-2", **DESCRIBED},
    )
    def post(self, request: Request) -> Response:
        """Enter an offer (201), or update the entered one with this market and `listing` (200)."""

        def save() -> Response:
            values = self.given
            values["hotel"] = self.hotel(values["hotel"])
            market = market_or_404(self.organisation, values.pop("market"))
            outside = values.get("external_id", "")
            stored = market.listings.filter(external_id=outside).first()
            if self.is_anothers(stored or Listing(external_id=outside)):
                raise Http404
            save_offer(offer := stored or Listing(market=market), values)
            position = position_of(self.offer(offer.pk))
            return Response(shapes.OfferSummarySerializer(position).data, 200 if stored else 201)

        return self.once(save)


class OfferDetail(OfferView):
    @operation("get_offer", shapes.OfferSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """An own offer's positioning, and what it promises beside what its guests say."""
        return Response(shapes.OfferSerializer(position_of(self.offer(pk), self.hotel_ids)).data)

    @operation("delete_offer", {204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Delete an entered offer, or give a claimed listing back to its market."""
        release_listing(self.offer(pk))
        return Response(status=204)


class Comparables(OfferView):
    @operation(
        "choose_comparables",
        shapes.PositionSerializer,
        body=ChoiceSerializer,
        example={"add": ["9"]},
    )
    def post(self, request: Request, pk: int) -> Response:
        """Add listings to the offer's comparables, or take them out."""

        def choose() -> Response:
            choose_comparables(self.offer(pk), **self.given)
            return Response(shapes.PositionSerializer(position_of(self.offer(pk))).data)

        return self.once(choose)


class WhatIf(OfferView):
    stores_nothing = True

    @operation(
        "what_if",
        shapes.EffectSerializer,
        body=inputs.EditSerializer,
        example={"minimum_nights": 2, "add_amenities": ["Crib"]},
    )
    def post(self, request: Request, pk: int) -> Response:
        """How an edit would change both probabilities. It stores nothing, so a read key will do."""
        return Response(shapes.EffectSerializer(what_if(self.offer(pk), self.given)).data)


def _positioning(positions: list[Position]) -> Response:
    return Response(shapes.PositioningSerializer({"offers": positions}).data)
