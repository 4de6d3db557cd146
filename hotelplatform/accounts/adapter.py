"""Changes django-allauth's logins: no sign-up, any letter case, and safe reset links."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.urls import reverse

from hotelplatform.accounts.queries import folded, usernames_for

logger = logging.getLogger(__name__)

OBVIOUS = ("account/messages/logged_in.txt", "account/messages/logged_out.txt")


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False  # People join by invitation.

    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        """Try each account by its own name, so that all its spellings share one rate limit."""
        login, password = credentials["username"], credentials["password"]
        refusal = None
        for username in usernames_for(login) or [folded(login)]:
            try:
                if user := super().authenticate(request, username=username, password=password):
                    return user
            except ValidationError as error:  # A locked account must not lock out the others.
                refusal = error
        if refusal:
            raise refusal
        return None

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("profile")

    def get_reset_password_from_key_url(self, key: str) -> str:
        """Build the link on our own address, since whoever asks can forge the Host header."""
        user, _, token = key.partition("-")
        return settings.SITE_URL + reverse("account_reset_password_from_key", args=[user, token])

    def add_message(self, request: HttpRequest, level: int, *rest: Any, **options: Any) -> None:
        if not rest or rest[0] not in OBVIOUS:
            super().add_message(request, level, *rest, **options)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:  # An error page would tell that the address has an account.
            logger.error("Cannot send mail: %s", error)
