"""Serves the page on which an owner creates and revokes API keys."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from hotelplatform.accounts.access import for_owners
from hotelplatform.accounts.forms import KeyForm
from hotelplatform.accounts.keys import create_api_key, revoke_api_key
from hotelplatform.accounts.models import ApiKey, Member
from hotelplatform.web.pages import SecretPage, posted


@for_owners
def key_list(request: HttpRequest, member: Member) -> HttpResponse:
    organisation, secret = member.organisation, ""
    form = KeyForm(organisation, posted(request))
    if form.is_valid():
        secret = create_api_key(organisation, **form.cleaned_data)
        form = KeyForm(organisation, None)
    keys = ApiKey.objects.of(organisation).prefetch_related("hotels", "webhooks").order_by("-pk")
    page = render(request, "accounts/keys.html", {"keys": keys, "form": form, "secret": secret})
    return SecretPage(page.content) if secret else page


@require_POST
@for_owners
def revoke_key(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    key = get_object_or_404(ApiKey.objects.of(member.organisation), pk=pk)
    revoke_api_key(member.organisation, key.prefix)
    return redirect("key-list")
