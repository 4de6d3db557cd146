"""Adds to the OpenAPI document what every operation shares."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from rest_framework import serializers

from hotelplatform.api import errors, idempotency
from hotelplatform.api.access import KeyAuthentication
from hotelplatform.api.fields import Output

ALWAYS = {
    400: "Bad input. `errors` points to each field.",
    401: "No key, or one that is unknown, revoked or expired.",
    403: "The key can only read, or is limited to some hotels.",
    404: "No such object, or none that this key can reach.",
    429: "Over the rate limit. Wait for `Retry-After` seconds.",
    503: "The database or the model process is not answering. Try again.",
}
WITH_BODY = {
    411: "The body has no Content-Length.",
    413: "The body is over the limit.",
    415: "The body has another Content-Type.",
}
WITH_IDEMPOTENCY = {
    409: "A request with this Idempotency-Key is in flight.",
    410: "The review was permanently deleted.",
    422: "This Idempotency-Key came with another request.",
}


class FieldErrorSerializer(Output):
    pointer = serializers.CharField(required=False, help_text="A JSON Pointer to the field.")
    parameter = serializers.CharField(
        required=False, help_text="The name of the query parameter at fault."
    )
    code = serializers.CharField()
    detail = serializers.CharField()


class ProblemSerializer(Output):
    """Describes an error, as RFC 9457 defines it."""

    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    code = serializers.CharField(help_text="A name for programs to test. It never changes.")
    detail = serializers.CharField()
    errors = FieldErrorSerializer(many=True)  # type: ignore[assignment]


class KeyScheme(OpenApiAuthenticationExtension):
    target_class = KeyAuthentication
    name = "apiKey"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class Schema(AutoSchema):
    @property
    def _writes(self) -> bool:
        return self.method == "POST" and not getattr(self.view, "stores_nothing", False)

    def get_override_parameters(self) -> list[Any]:
        rate = OpenApiParameter(
            "RateLimit",
            location=OpenApiParameter.HEADER,
            response=[200, 201, 202, 204, 429],
            description="`r` is what is left of this minute, and `t` the seconds to the next.",
        )
        retry = OpenApiParameter(
            idempotency.HEADER,
            location=OpenApiParameter.HEADER,
            pattern=idempotency.KEY_PATTERN,
            description="Any unique text. For a day, a repeat gets the first answer again.",
        )
        return [rate, retry] if self._writes else [rate]

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        causes = ALWAYS | (WITH_IDEMPOTENCY if self._writes else {})
        causes |= WITH_BODY if self.method in ("POST", "PATCH") else {}
        problems = {
            str(status): self._get_response_for_code(  # type: ignore[no-untyped-call]
                OpenApiResponse(ProblemSerializer, cause), str(status), [errors.CONTENT_TYPE]
            )
            for status, cause in sorted(causes.items())
        }
        return problems | super()._get_response_bodies(direction)


def close_inputs(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    """State in the document that inputs refuse unknown fields."""
    for name, schema in result["components"]["schemas"].items():
        if name.endswith("Request"):
            schema["additionalProperties"] = False
    return result
