"""Lets the API analyse texts without storing them."""

from itertools import accumulate
from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hotelplatform.api.fields import Input, Items, Output
from hotelplatform.api.views import ApiView, operation
from mlcore.text.reading import join_parts
from reviews.models import MAX_TEXT
from reviews.results.fields import CLAUSE_LISTS
from reviews.results.serializers import ResultSerializer
from reviews.scoring.analysis import analyse

MAX_TEXTS = 100
MAX_CHARACTERS = 200_000  # The model process reads them all while its caller waits.
ENCODINGS = {"utf16": ("utf-16-le", 2), "utf8": ("utf-8", 1)}
UNITS = ("code_points", *ENCODINGS)


def _text(**options: Any) -> serializers.CharField:
    """Return a field that is not cleaned, so that offsets count in the text as it was sent."""
    return serializers.CharField(
        max_length=MAX_TEXT, allow_blank=True, trim_whitespace=False, **options
    )


class ReviewPartsSerializer(Input):
    """Offsets count in the parts that are not empty, joined in this order by line ends."""

    title = _text(default="")
    text = _text(default="")
    liked = _text(default="")
    disliked = _text(default="")


class TextsSerializer(Input):
    texts = Items(child=_text(), max_length=MAX_TEXTS, required=False)
    reviews = Items(
        child=ReviewPartsSerializer(),
        max_length=MAX_TEXTS,
        required=False,
        help_text="In place of `texts`, for reviews with a title or liked and disliked boxes.",
    )
    offset_unit = serializers.ChoiceField(
        UNITS, default=UNITS[0], help_text="JavaScript and Java count `utf16`; Go counts `utf8`."
    )

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if ("texts" in given) == ("reviews" in given):
            raise serializers.ValidationError({"texts": "Send either `texts` or `reviews`."})
        field = "texts" if "texts" in given else "reviews"
        reviews = given.get("reviews") or [{"text": text} for text in given.get("texts", ())]
        if sum(len(part) for parts in reviews for part in parts.values()) > MAX_CHARACTERS:
            raise serializers.ValidationError(
                {field: f"Together they may have {MAX_CHARACTERS:,} characters."}
            )
        return {"reviews": reviews, "offset_unit": given["offset_unit"]}


class AnalysisSerializer(Output):
    offset_unit = serializers.ChoiceField(UNITS)
    results = ResultSerializer(many=True, help_text="One for each text, in order.")


class Analyze(ApiView):
    keeps_to_hotels = True
    stores_nothing = True

    @operation(
        "analyze",
        AnalysisSerializer,
        body=TextsSerializer,
        example={"texts": ["早餐很好，但是隔音太差。", "Spotless room."]},
    )
    def post(self, request: Request) -> Response:
        """Analyse up to 100 texts now, and store nothing. Each counts toward the rate limit."""
        reviews, unit = self.given["reviews"], self.given["offset_unit"]
        if len(reviews) > 1:
            self.spend(len(reviews) - 1)
        results = analyse(self.organisation, reviews)
        if unit in ENCODINGS:
            for parts, result in zip(reviews, results, strict=True):
                _recount(join_parts(parts), result, *ENCODINGS[unit])
        return Response(AnalysisSerializer({"offset_unit": unit, "results": results}).data)


def _recount(text: str, result: dict[str, Any], encoding: str, width: int) -> None:
    offsets = [0, *accumulate(len(character.encode(encoding)) // width for character in text)]
    for clause in (clause for name in CLAUSE_LISTS for clause in result[name]):
        clause["start"], clause["end"] = offsets[clause["start"]], offsets[clause["end"]]
