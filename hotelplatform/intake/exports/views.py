from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils.http import content_disposition_header

from hotelplatform.intake.exports.writers import CONTENT_TYPES, Export, written


def download(request: HttpRequest, export: Export, name: str) -> HttpResponseBase:
    """Stream the export as a download, in the format that the request's `format` names."""
    if (form := request.GET.get("format", "csv")) not in CONTENT_TYPES:
        raise Http404
    response = StreamingHttpResponse(written(export, form), content_type=CONTENT_TYPES[form])
    response["Content-Disposition"] = str(content_disposition_header(True, f"{name}.{form}"))
    return response
