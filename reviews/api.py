from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hotelplatform.api.access import organisation_of
from hotelplatform.hotels.queries import hotel_or_404
from hotelplatform.intake.report import CREATED
from reviews.insight import hotel_sentiment
from reviews.models import Review
from reviews.queries import Pick, scored_reviews
from reviews.scope import Scope
from reviews.serializers import (
    HotelSentimentSerializer,
    NewReviewSerializer,
    ReviewFilterSerializer,
    ReviewSerializer,
)
from reviews.services import receive_review


@extend_schema_view(get=extend_schema(parameters=[ReviewFilterSerializer]))
class ReviewList(generics.ListAPIView[Review]):
    queryset = Review.objects.none()
    serializer_class = ReviewSerializer

    def get_queryset(self) -> QuerySet[Review]:
        organisation = organisation_of(self.request)
        filters = ReviewFilterSerializer(data=self.request.query_params)
        filters.is_valid(raise_exception=True)
        given = filters.validated_data
        hotel = hotel_or_404(organisation, given["hotel"]) if "hotel" in given else None
        reviews = scored_reviews(organisation, Pick(given.get("sentiment", "")))
        return reviews.filter(hotel=hotel) if hotel else reviews

    @extend_schema(
        request=NewReviewSerializer, responses=dict.fromkeys((200, 201), ReviewSerializer)
    )
    def post(self, request: Request) -> Response:
        """Add a review (201), or update the one with this hotel, source and external id (200)."""
        organisation = organisation_of(request)
        given = NewReviewSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        hotel = hotel_or_404(organisation, given.validated_data.pop("hotel"))
        review, outcome = receive_review(hotel, given.validated_data)
        stored = ReviewSerializer(scored_reviews(organisation).get(pk=review.pk))
        return Response(stored.data, status=201 if outcome == CREATED else 200)


class ReviewDetail(generics.RetrieveAPIView[Review]):
    queryset = Review.objects.none()
    serializer_class = ReviewSerializer

    def get_queryset(self) -> QuerySet[Review]:
        return scored_reviews(organisation_of(self.request))


class Sentiment(APIView):
    @extend_schema(responses=HotelSentimentSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The hotel's share of positive reviews, overall and by month."""
        sentiment = hotel_sentiment(Scope(hotel_or_404(organisation_of(request), pk)))
        return Response(HotelSentimentSerializer(sentiment).data)


urlpatterns = [
    path("reviews/", ReviewList.as_view(), name="reviews"),
    path("reviews/<int:pk>/", ReviewDetail.as_view(), name="review"),
    path("hotels/<int:pk>/sentiment/", Sentiment.as_view(), name="sentiment"),
]
