from itertools import accumulate
from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hotelplatform.api.fields import Input, Items, Shape
from hotelplatform.api.views import ApiView, operation
from reviews.analysis import analyse
from reviews.api.shapes import ResultSerializer
from reviews.models import MAX_TEXT

MAX_TEXTS = 100
MAX_CHARACTERS = 200_000  # In all. The web process reads them while its caller waits.
ENCODINGS = {"utf16": ("utf-16-le", 2), "utf8": ("utf-8", 1)}
UNITS = ("code_points", *ENCODINGS)


class TextsSerializer(Input):
    texts = Items(
        child=serializers.CharField(max_length=MAX_TEXT, allow_blank=True, trim_whitespace=False),
        max_length=MAX_TEXTS,
    )
    offset_unit = serializers.ChoiceField(
        UNITS, default=UNITS[0], help_text="JavaScript and Java count `utf16`; Go counts `utf8`."
    )

    def validate_texts(self, texts: list[str]) -> list[str]:
        if sum(map(len, texts)) > MAX_CHARACTERS:
            raise serializers.ValidationError(
                f"Together they may have {MAX_CHARACTERS:,} characters."
            )
        return texts


class AnalysisSerializer(Shape):
    offset_unit = serializers.ChoiceField(UNITS)
    results = ResultSerializer(many=True, help_text="One for each text, in order.")


class Analyze(ApiView):
    stores_nothing = True

    @operation(
        "analyze",
        AnalysisSerializer,
        body=TextsSerializer,
        example={"texts": ["早餐很好，但是隔音太差。", "Spotless room."]},
    )
    def post(self, request: Request) -> Response:
        """Read up to 100 texts now, and store nothing. Each counts toward the rate limit."""
        texts, unit = self.given["texts"], self.given["offset_unit"]
        if len(texts) > 1:
            self.spend(len(texts) - 1)
        results = analyse(self.organisation, texts)
        if unit in ENCODINGS:
            for text, result in zip(texts, results, strict=True):
                _recount(text, result, *ENCODINGS[unit])
        return Response(AnalysisSerializer({"offset_unit": unit, "results": results}).data)


def _recount(text: str, result: dict[str, Any], encoding: str, width: int) -> None:
    offsets = [0, *accumulate(len(character.encode(encoding)) // width for character in text)]
    for clause in (*result["aspects"], *result["topics"], *result["urgent"]):
        clause["start"], clause["end"] = offsets[clause["start"]], offsets[clause["end"]]
