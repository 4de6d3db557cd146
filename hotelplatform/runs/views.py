"""Serves the page that lists runs, and its buttons."""

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from hotelplatform.accounts.access import for_editors, for_members
from hotelplatform.accounts.models import Member
from hotelplatform.runs import services
from hotelplatform.runs.jobs import JOBS
from hotelplatform.runs.models import Run
from hotelplatform.web.pages import paged, refusal_shown


@for_members
def run_list(request: HttpRequest, member: Member) -> HttpResponse:
    runs = Run.objects.of(member.organisation).select_related("night")
    page = paged(request, runs.order_by(F("finished_at").desc(nulls_first=True), "-pk"))
    context = {
        "page": page,
        "rows": [(run, JOBS[run.kind].label) for run in page],
        "is_busy": any(run.finished_at is None for run in page),
    }
    return render(request, "runs/list.html", context)


@require_POST
@for_editors
def score_now(request: HttpRequest, member: Member) -> HttpResponse:
    services.request_scoring(member.organisation, put_back=True)
    return redirect("run-list")


@require_POST
@for_editors
def cancel(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    services.cancel(get_object_or_404(Run.objects.of(member.organisation), pk=pk))
    return redirect("run-list")


@require_POST
@for_editors
def retry(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    with refusal_shown(request):
        services.retry(get_object_or_404(Run.objects.of(member.organisation), pk=pk))
    return redirect("run-list")
