"""Serves the pages of actions."""

from django.core.exceptions import PermissionDenied
from django.db.models import Count, F, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from hotelplatform.accounts.access import for_editors, for_members, keeps_to_hotels
from hotelplatform.accounts.models import Member
from hotelplatform.hotels.queries import visible_hotel
from hotelplatform.web.pages import paged, posted, refusal_shown
from reviews.actions import services
from reviews.actions.chart import monthly_points
from reviews.actions.forms import ActionForm, DoneForm, ListForm, OriginForm
from reviews.actions.models import Action
from reviews.actions.queries import evidence_of, visible_actions, with_state
from reviews.actions.verdicts import judge_actions
from reviews.actions.wording import answer_of, status_of
from reviews.figures.problem_counts import NAMED_PROBLEMS
from reviews.inbox.review_rows import review_rows_context
from reviews.models import Review
from reviews.results.fields import review_fields
from reviews.results.filtersets import PageSearchFilters
from reviews.results.names import DEPARTMENT_NAMES
from reviews.results.queries import reviews_with_scores

EVIDENCE_PAGE = 10


@for_members
@keeps_to_hotels
def action_list(request: HttpRequest, member: Member) -> HttpResponse:
    form = ListForm(member, request.GET)
    chosen, actions = form.checked(), visible_actions(member)
    actions = actions.filter(
        **{name: chosen[name] for name in ("hotel", "department") if chosen[name]},
        **({"owner": member} if chosen["mine"] else {}),
    )
    counts = actions.aggregate(
        all=Count("pk"),
        open=Count("pk", filter=Q(fixed_on=None)),
        worked=Count("pk", filter=Q(verdict=Action.Verdict.WORKED)),
    ) | {"late": with_state(actions, "late").count()}
    if chosen["state"]:
        actions = with_state(actions, chosen["state"])
    page = paged(request, actions.order_by(F("fixed_on").desc(nulls_first=True), "due_on", "pk"))
    context = {
        "page": page,
        "rows": [(action, status_of(action)) for action in page],
        "counts": counts,
        "chosen": chosen,
        "states": [("", _("All")), ("open", _("To do")), ("late", _("Late")), ("done", _("Done"))],
        "form": form,
        "departments": DEPARTMENT_NAMES,
    }
    return render(request, "reviews/actions/list.html", context)


@for_members
@keeps_to_hotels
def action_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    judge_actions(member.organisation, visible_actions(member).filter(pk=pk))
    action = _action(member, pk)
    evidence, search = evidence_of(action), PageSearchFilters({"problem": action.problem})
    page = paged(request, evidence, EVIDENCE_PAGE)
    reviews = list(page)
    if action.review_id and page.number == 1:
        origin = reviews_with_scores(member.organisation, Q(pk=action.review_id))
        origin = origin.filter(hotel=action.hotel_id)
        reviews = [*origin, *(review for review in reviews if review.pk != action.review_id)]
    heading, sentences = answer_of(action)
    context = {
        **review_rows_context(member, reviews, search),
        "action": action,
        "hotel": action.hotel,
        "status": status_of(action),
        "heading": heading,
        "sentences": sentences,
        "page": page,
        "later": evidence.filter(date__gt=action.opened_on).count(),
        "points": monthly_points(action) if action.problem else [],
        "can_finish": action.can_be_finished_by(member),
        "done_form": DoneForm(initial={"fixed_on": action.fixed_on or timezone.localdate()}),
        **action.shares,
    }
    return render(request, "reviews/actions/action.html", context)


@for_editors
@keeps_to_hotels
def new_action(request: HttpRequest, member: Member) -> HttpResponse:
    origin_form = OriginForm(member, request.GET or request.POST)
    origin, review = origin_form.checked(), None
    problem = origin["problem"]
    if origin["review"] is not None:
        reviews = reviews_with_scores(member.organisation, with_expiring=True)
        review = get_object_or_404(reviews, pk=origin["review"])  # Its hotel is checked below.
        origin["hotel"], problem = review.hotel_id, problem or _first_problem(review)
        review = None if review.expires_at else review  # Such a review may not serve as evidence.
    if origin["hotel"] is None:
        return render(request, "reviews/actions/choose.html", {"form": origin_form})
    hotel = visible_hotel(member, origin["hotel"])
    form = ActionForm(posted(request), hotel, services.defaults_for(problem) | {"owner": member})
    if form.is_valid():
        with form.refusal_shown():
            action = services.open_action(hotel, form.cleaned_data, review, member)
            return redirect("action", action.pk)
    same = visible_actions(member).filter(hotel=hotel, problem=problem).exclude(problem="")
    context = {"form": form, "hotel": hotel, "in_hand": with_state(same, "open").first()}
    return render(request, "reviews/actions/edit.html", context)


@for_editors
@keeps_to_hotels
def edit_action(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    action = _action(member, pk)
    initial = {name: getattr(action, name) for name in ActionForm.base_fields}
    form = ActionForm(posted(request), action.hotel, initial)
    if form.is_valid():
        with form.refusal_shown():
            services.change_action(action, form.cleaned_data, member)
            return redirect("action", pk)
    context = {"form": form, "hotel": action.hotel, "action": action}
    return render(request, "reviews/actions/edit.html", context)


@require_POST
@for_members
@keeps_to_hotels
def finish_action(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    action = _action_to_finish(member, pk)
    with refusal_shown(request):
        services.change_action(action, DoneForm(request.POST).checked())
    return redirect("action", pk)


@require_POST
@for_members
@keeps_to_hotels
def reopen_action(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    services.change_action(_action_to_finish(member, pk), {"fixed_on": None})
    return redirect("action", pk)


@require_POST
@for_editors
@keeps_to_hotels
def delete_action(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    services.delete_action(_action(member, pk))
    return redirect("action-list")


def _action(member: Member, pk: int) -> Action:
    return get_object_or_404(visible_actions(member), pk=pk)


def _action_to_finish(member: Member, pk: int) -> Action:
    if not (action := _action(member, pk)).can_be_finished_by(member):
        raise PermissionDenied(_("Only an editor, or the member who is to do it, can do this."))
    return action


def _first_problem(review: Review) -> str:
    named = (clause["problem"] for clause in review_fields(review)["problems"])
    return next((problem for problem in named if problem in NAMED_PROBLEMS), "")
