"""Takes the upload, or the removal, of the district boundaries on a market's map."""

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from hotelplatform.accounts.access import for_editors
from hotelplatform.accounts.models import Member
from hotelplatform.web.pages import refusal_shown
from listings.markets import services
from listings.markets.boundaries import read_boundaries
from listings.markets.queries import market_or_404
from listings.models import Boundaries
from mlcore.errors import UserError


@require_POST
@for_editors
def set_boundaries(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    market, file = market_or_404(member.organisation, pk), request.FILES.get("file")
    with refusal_shown(request):
        if "remove" in request.POST:
            Boundaries.objects.filter(market=market).delete()
        elif isinstance(file, UploadedFile):
            services.store_boundaries(market, read_boundaries(file))
        else:
            raise UserError("Choose a file.")
    return redirect("market", pk)
