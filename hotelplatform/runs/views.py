from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from hotelplatform.accounts.access import for_members
from hotelplatform.accounts.models import Member
from hotelplatform.runs.jobs import job_of
from hotelplatform.runs.models import Run


@for_members
def run_list(request: HttpRequest, member: Member) -> HttpResponse:
    runs = Run.objects.of(member.organisation).select_related("night").order_by("-pk")
    page = Paginator(runs, 50).get_page(request.GET.get("page"))
    rows = [(run, job_of(run.kind).label) for run in page]
    return render(request, "runs/list.html", {"page": page, "rows": rows})
