from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from hotelplatform.accounts.access import CHOSEN_ORGANISATION, memberships


@require_POST
def switch_organisation(request: HttpRequest) -> HttpResponse:
    slug = request.POST.get("organisation")
    if slug not in [member.organisation.slug for member in memberships(request)]:
        raise Http404
    request.session[CHOSEN_ORGANISATION] = slug
    return redirect("hotel-list")
