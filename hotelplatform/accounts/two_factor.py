"""Keeps two-factor secrets encrypted wherever django-allauth stores them."""

from typing import Any

from allauth.mfa.adapter import DefaultMFAAdapter
from django.core.signing import JSONSerializer

from hotelplatform.common import encryption


class TwoFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    def encrypt(self, text: str) -> str:
        return encryption.encrypt(text)

    def decrypt(self, encrypted_text: str) -> str:
        return encryption.decrypt(encrypted_text)


class EncryptedSessionSerializer(JSONSerializer):
    """A session holds the secret while its user sets two-factor login up."""

    def dumps(self, obj: Any) -> bytes:
        return encryption.encrypt(super().dumps(obj).decode()).encode()

    def loads(self, data: bytes) -> Any:
        return super().loads(encryption.decrypt(data.decode()).encode())
