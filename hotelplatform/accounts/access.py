"""Who a page is for. Every page of an organisation goes through `for_members` or `for_editors`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase

from hotelplatform.accounts.models import Member

View = Callable[..., HttpResponseBase]
CHOSEN_ORGANISATION = "organisation"


def memberships(request: HttpRequest) -> list[Member]:
    """The user's memberships, the one in use first."""
    if not request.user.is_authenticated:
        return []
    members = Member.objects.filter(user=request.user).select_related("organisation").order_by("pk")
    chosen = request.session.get(CHOSEN_ORGANISATION)
    return sorted(members, key=lambda member: member.organisation.slug != chosen)


def for_members(view: View) -> View:
    """Call `view(request, member, ...)`."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not (members := memberships(request)):
            raise PermissionDenied("You are not a member of any organisation.")
        return view(request, members[0], **arguments)

    return guarded


def for_editors(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, member: Member, **arguments: Any) -> HttpResponseBase:
        if not member.can_edit:
            raise PermissionDenied("Only an owner or an editor can do this.")
        return view(request, member, **arguments)

    return for_members(guarded)


def page_context(request: HttpRequest) -> dict[str, Any]:
    members = memberships(request)
    return {"member": members[0] if members else None, "memberships": members}
