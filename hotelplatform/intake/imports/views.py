from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from hotelplatform.accounts.access import (
    for_editors,
    for_members,
    keeps_to_hotels,
    require_all_hotels,
)
from hotelplatform.accounts.models import Member
from hotelplatform.hotels.models import Hotel
from hotelplatform.hotels.queries import visible_hotel
from hotelplatform.intake.columns.options import Options
from hotelplatform.intake.exports.writers import CONTENT_TYPES
from hotelplatform.intake.hooks import IMPORTERS
from hotelplatform.intake.imports import uploads
from hotelplatform.intake.imports.forms import CorrectionForm, UploadForm
from hotelplatform.intake.imports.queries import import_or_404, visible_imports
from hotelplatform.intake.imports.undoing import request_undo
from hotelplatform.intake.models import Import
from hotelplatform.web.pages import paged, refusal_shown


@for_editors
@keeps_to_hotels
def upload(request: HttpRequest, member: Member, kind: str) -> HttpResponse:
    if IMPORTERS[kind].container is not Hotel:
        require_all_hotels(member)
    form = UploadForm(
        member, kind, *((request.POST, request.FILES) if request.method == "POST" else ())
    )
    form.initial["target"] = request.GET.get("target", "")
    if form.is_valid():
        file, pk = form.cleaned_data["file"], form.cleaned_data.get("hotel")
        hotel = visible_hotel(member, pk) if pk else None
        target = hotel.name if hotel else form.cleaned_data["target"]
        options = form.options()
        file_import = uploads.keep_upload(member.organisation, kind, file, target, options, hotel)
        return redirect("import-preview", file_import.pk)
    context = {"heading": IMPORTERS[kind].heading, "form": form}
    return render(request, "intake/upload.html", context, status=400 if form.errors else 200)


@for_editors
@keeps_to_hotels
def preview(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    file_import = import_or_404(member, pk)
    if file_import.state != Import.State.PREVIEW:
        return redirect("import", pk)
    if "discard" in request.POST:
        uploads.discard(file_import)
        return redirect("import-list")
    posted = CorrectionForm(file_import, None, request.POST) if request.method == "POST" else None
    if posted and posted.is_valid():
        target, options = posted.answers()
        is_as_shown = (target, options) == (file_import.target, Options(**file_import.options))
        uploads.correct(file_import, target, options)
        if "start" in request.POST and is_as_shown and not uploads.preview_of(file_import).question:
            uploads.start(file_import)
            return redirect("import", pk)
        if "start" in request.POST and not is_as_shown:
            messages.info(request, _("You changed something. Check the preview, then import."))
        return redirect("import-preview", pk)
    shown = uploads.preview_of(file_import)
    form = CorrectionForm(file_import, shown.table, request.POST if posted else None)
    return render(
        request, "intake/preview.html", {"file_import": file_import, "preview": shown, "form": form}
    )


@for_members
@keeps_to_hotels
def import_list(request: HttpRequest, member: Member) -> HttpResponse:
    file_imports = visible_imports(member).defer("problems", "remembered")
    return render(request, "intake/list.html", {"page": paged(request, file_imports)})


@for_members
@keeps_to_hotels
def import_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    return render(request, "intake/import.html", {"file_import": import_or_404(member, pk)})


@require_POST
@for_editors
@keeps_to_hotels
def resume(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    with refusal_shown(request):
        uploads.resume(import_or_404(member, pk))
    return redirect("import", pk)


@require_POST
@for_editors
@keeps_to_hotels
def undo(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    with refusal_shown(request):
        request_undo(import_or_404(member, pk))
    return redirect("import", pk)


@for_members
@keeps_to_hotels
def rejected_rows(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    return rejected_download(import_or_404(member, pk))


def rejected_download(file_import: Import) -> FileResponse:
    if not file_import.rejected_rows:
        raise Http404
    name, kind = f"rejected-{file_import.pk}.csv", CONTENT_TYPES["csv"]
    return FileResponse(
        file_import.rejected_rows.open("rb"), as_attachment=True, filename=name, content_type=kind
    )
