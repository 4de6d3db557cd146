"""Every API view needs a key, and reaches rows only through `organisation_of`."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from hotelplatform.accounts.models import ApiKey, Organisation
from hotelplatform.accounts.queries import api_key_for


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, ApiKey] | None:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        if key := api_key_for(secret.strip()):
            return None, key
        raise AuthenticationFailed("This API key is not valid.")

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class KeyScheme(OpenApiAuthenticationExtension):
    target_class = KeyAuthentication
    name = "apiKey"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class KeyAllowsMethod(BasePermission):
    message = "This API key can only read."

    def has_permission(self, request: Request, view: Any) -> bool:
        key = request.auth
        only_reads = request.method in SAFE_METHODS or getattr(view, "stores_nothing", False)
        return isinstance(key, ApiKey) and (key.can_write or only_reads)


def organisation_of(request: Request) -> Organisation:
    assert isinstance(request.auth, ApiKey)
    return request.auth.organisation
