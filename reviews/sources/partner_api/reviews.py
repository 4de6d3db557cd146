"""Lets partners list, save and delete reviews through the API."""

from typing import Any

from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hotelplatform.accounts.models import in_hotels
from hotelplatform.api.errors import Problem, problem_of
from hotelplatform.api.fields import ExactId, Id, Input, Items, Output, OutsideId, PageQuery
from hotelplatform.api.paging import Paging
from hotelplatform.api.schema import ProblemSerializer
from hotelplatform.api.views import ApiView, operation
from hotelplatform.common.bulk import listed
from hotelplatform.intake.columns.report import CREATED, REJECTED, UNCHANGED, UPDATED
from mlcore.errors import UserError
from mlcore.sentiment.results import POLARITIES
from reviews.alerts.checks import unchecked_hotels
from reviews.indexes.candidates import ids_in_window
from reviews.indexes.facets import clues_for
from reviews.indexes.shards import Clue
from reviews.models import Review
from reviews.results.active_models import active_models_of
from reviews.results.filtersets import ApiSearchFilters, PeriodFilters
from reviews.results.queries import (
    STATUSES,
    basis_of,
    may_be_urgent,
    reviews_with_scores,
    with_status,
)
from reviews.results.serializers import FilterQuery, ReviewSerializer
from reviews.sources.partner_api.serializers import NewReviewSerializer
from reviews.storing.erasing import erase_review
from reviews.storing.gate import DELETED, receive_reviews

MAX_BATCH = 1000
IDS = "Up to 100 ids with commas between, as many as an event has."
OUTCOMES = (CREATED, UPDATED, UNCHANGED, REJECTED)
# The pages offer more sentiments than the API promises.
SENTIMENTS = (*POLARITIES, "complaining", "urgent")
EXAMPLE = {
    "hotel": 1,
    "external_id": "r1",
    "date": "2026-05-01",
    "text": "The staff were lovely, but the room was noisy.",
    "rating": 8,
    "scale": 10,
}


class ReviewQuery(PageQuery, FilterQuery):
    filter_sets = (PeriodFilters, ApiSearchFilters)

    hotel = Id(required=False)
    hotel_external_id = ExactId(required=False)
    external_id = OutsideId(required=False)
    status = serializers.ChoiceField(STATUSES, required=False)
    sentiment = serializers.ChoiceField(SENTIMENTS, required=False)
    ids = serializers.RegexField(
        r"^[0-9]{1,18}(,[0-9]{1,18}){0,99}$",
        required=False,
        help_text=IDS,
        error_messages={"invalid": IDS},
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "topic" in attrs and "aspect" not in attrs:
            raise serializers.ValidationError({"aspect": "A topic needs its aspect."})
        return super().validate(attrs)


@extend_schema_field(NewReviewSerializer)
class Unchecked(serializers.Field):  # type: ignore[type-arg]
    """It passes a review on unchecked, so that a bad one does not stop the rest of its batch."""

    def to_internal_value(self, data: Any) -> Any:
        return data


class BatchSerializer(Input):
    reviews = Items(child=Unchecked(allow_null=True), max_length=MAX_BATCH)


class OutcomeSerializer(Output):
    outcome = serializers.ChoiceField(OUTCOMES)
    id = serializers.IntegerField(allow_null=True)
    error = ProblemSerializer(allow_null=True)


class OutcomesSerializer(Output):
    results = OutcomeSerializer(many=True, help_text="One for each review, in order.")


class ReviewView(ApiView):
    keeps_to_hotels = True

    def reviews(self) -> QuerySet[Review]:
        return reviews_with_scores(self.organisation, in_hotels(self.hotel_ids))

    def hotels_named_in(self, reviews: list[dict[str, Any]]) -> list[int | None]:
        """Return each review's hotel, or None if this key cannot reach its hotel or listing."""
        ids, outside = (
            {review[key] for review in reviews if key in review}
            for key in ("hotel", "hotel_external_id")
        )
        hotels = self.hotels().filter(Q(pk__in=ids) | Q(external_id__in=outside))
        known: dict[Any, int] = {}
        for pk, external_id in hotels.values_list("pk", "external_id"):
            known |= {pk: pk, external_id: pk}
        named = [review.pop("hotel", None) or review.pop("hotel_external_id") for review in reviews]
        barred = self.others_listings({review.get("listing", "") for review in reviews})
        return [
            None if review.get("listing") in barred else known.get(name)
            for review, name in zip(reviews, named, strict=True)
        ]


class ReviewList(ReviewView):
    @operation("list_reviews", ReviewSerializer(many=True), query=ReviewQuery)
    def get(self, request: Request) -> Response:
        """List reviews with their results, in the order in which they were added."""
        given, reviews, condition = self.filters, self.reviews(), Q()
        for filter_set in ReviewQuery.filter_sets:
            reviews = filter_set.of_checked(given).filter_queryset(reviews)
        if "hotel" in given:
            condition &= Q(hotel=self.hotel(given["hotel"]))
        if "hotel_external_id" in given:
            hotel = get_object_or_404(self.hotels(), external_id=given["hotel_external_id"])
            condition &= Q(hotel=hotel)
        if "external_id" in given:
            condition &= Q(external_id=given["external_id"])
        if "ids" in given:
            condition &= Q(pk__in=given["ids"].split(","))
        if "status" in given:
            condition &= with_status(given["status"])
        reviews = reviews.filter(condition)
        if given.get("external_id"):  # Its index is partial.
            reviews = reviews.filter(external_id__gt="")
        elif not given.keys() & {"hotel", "hotel_external_id", "ids"} and (clues := self._clues()):
            window = Paging().window(request)
            ids = ids_in_window(self.organisation, reviews, clues, window, self._narrowed())
            reviews = self.reviews().filter(pk__in=listed(ids))
        return self.listed(reviews, ReviewSerializer)

    def _clues(self) -> list[Clue]:
        given = dict(self.filters)
        if given.get("sentiment") in POLARITIES:
            given["reads_as"] = given.pop("sentiment")
        return clues_for(given, self.hotel_ids)

    def _narrowed(self) -> Q:
        """Return what the database's own indexes know of the reviews that the filters find."""
        condition = Q()
        if self.filters.get("sentiment") == "urgent":
            condition &= may_be_urgent()
        if self.filters.get("status") == "pending":
            models = active_models_of(self.organisation)
            unchecked = unchecked_hotels(self.organisation, models, basis_of(models))
            condition &= Q(hotel__in=list(unchecked.values_list("pk", flat=True)))
        return condition

    @operation(
        "save_review",
        dict.fromkeys((200, 201), ReviewSerializer),
        body=NewReviewSerializer,
        example=EXAMPLE,
    )
    def post(self, request: Request) -> Response:
        """Add a review (201), or update the one with this hotel, source and external id (200)."""

        def save() -> Response:
            [hotel] = self.hotels_named_in([self.given])
            if hotel is None:
                raise Http404
            [(pk, outcome)] = receive_reviews(self.organisation, [(hotel, self.given)])
            if pk is None:
                raise _refusal(outcome)
            stored = ReviewSerializer(self.reviews().get(pk=pk)).data
            return Response(stored, 201 if outcome == CREATED else 200)

        return self.once(save, of_review=True)


class Batch(ReviewView):
    max_body_bytes = 10_000_000

    @operation(
        "save_reviews",
        OutcomesSerializer,
        body=BatchSerializer,
        example={"reviews": [EXAMPLE]},
        reply={"results": [{"outcome": CREATED, "id": 1, "error": None}]},
    )
    def post(self, request: Request) -> Response:
        """Add or update up to 1,000 reviews. Each has its own result, and the good ones stay."""
        results: dict[int, dict[str, Any]] = {}
        form, valid = NewReviewSerializer(), {}

        def reject(index: int, error: Any) -> None:
            results[index] = {
                "outcome": REJECTED,
                "id": None,
                "error": problem_of(error, f"/reviews/{index}"),
            }

        for index, item in enumerate(self.given["reviews"]):
            try:
                valid[index] = form.run_validation(item)
            except serializers.ValidationError as error:
                reject(index, error)

        def save() -> Response:
            placed = {}
            for index, hotel in zip(valid, self.hotels_named_in(list(valid.values())), strict=True):
                if hotel is None:
                    reject(
                        index, Problem(404, "not_found", "This key has no such hotel or listing.")
                    )
                else:
                    placed[index] = hotel, valid[index]
            received = receive_reviews(self.organisation, list(placed.values()))
            for index, (pk, outcome) in zip(placed, received, strict=True):
                results[index] = {"outcome": outcome, "id": pk, "error": None}
                if pk is None:
                    reject(index, _refusal(outcome))
            return Response({"results": [results[index] for index in sorted(results)]})

        return self.once(save)


class ReviewDetail(ReviewView):
    @operation("get_review", ReviewSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Get a review with its result."""
        return Response(ReviewSerializer(get_object_or_404(self.reviews(), pk=pk)).data)

    @operation("delete_review", {204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Delete a review permanently. It is refused if it is sent or imported again."""
        erase_review(get_object_or_404(self.reviews(), pk=pk))
        return Response(status=204)


def _refusal(outcome: str) -> Problem | UserError:
    if outcome == DELETED:
        return Problem(410, "deleted", "This review was deleted for good, and stays out.")
    return UserError("A review needs text or a rating.").about("text")
