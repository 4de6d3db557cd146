from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from hotelplatform.accounts.models import Member
from hotelplatform.intake.forms import UploadForm
from hotelplatform.intake.report import Report
from mlcore.errors import UserError


def upload_page(
    request: HttpRequest,
    member: Member,
    title: str,
    form_class: type[UploadForm],
    run_import: Callable[[UploadForm], Report],
) -> HttpResponse:
    form = form_class(request.POST, request.FILES) if request.method == "POST" else form_class()
    report = None
    if form.is_valid():
        try:
            if request.POST.get("organisation") != member.organisation.slug:
                raise UserError(
                    f"You have switched to {member.organisation.name}. Check, and send it again."
                )
            report = run_import(form)
            form = form_class()
        except UserError as error:
            form.add_error(None, str(error))
    context = {"title": title, "form": form, "report": report}
    return render(request, "intake/upload.html", context, status=400 if form.errors else 200)
