from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from hotelplatform.api.errors import problem_response
from hotelplatform.intake.files import limits
from hotelplatform.web.pages import is_api

Handler = Callable[[HttpRequest], HttpResponse]


def refuse_large_bodies(handler: Handler) -> Handler:
    """Refuse an upload by its stated length, before Django writes it to disk."""

    def checked(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or "0"
        if length.isdecimal() and int(length[:20]) > limits.MAX_UPLOAD_BYTES:
            limit = limits.megabytes(limits.MAX_UPLOAD_BYTES)
            advice = f"The limit for an upload is {limit}. Zip it, or import it by command."
            if is_api(request):
                return problem_response(413, "too_large", advice)
            return HttpResponse(f"{advice}\n", "text/plain", status=413)
        return handler(request)

    return checked
