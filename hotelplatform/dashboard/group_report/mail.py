"""Mails each member the group report of their hotels, once a week."""

import datetime as dt
from collections.abc import Iterable

from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from hotelplatform.accounts.models import Member
from hotelplatform.common.outbox import Outbox, send_mail
from hotelplatform.dashboard.group_report.report import GroupReport, group_report, report_period
from hotelplatform.dashboard.group_report.wording import as_text
from hotelplatform.hotels.models import Hotel
from mlcore.errors import UserError
from reviews.models import Review
from reviews.results.filters import DAY

MORNING = dt.timedelta(hours=7)  # On Monday, in the server's time zone.
WEEK = 7 * DAY
LISTED_HOTELS = 30


class WeeklyOutbox(Outbox):
    """Treats each member as a receiver, whose lease keeps two schedulers from both sending."""

    def due_receivers(self) -> Iterable[int]:
        return _due_members().values_list("pk", flat=True) if settings.SENDS_MAIL else ()

    def send(self, receiver: int) -> None:
        due = _due_members().filter(pk=receiver)
        if not (member := due.select_related("organisation", "user").first()):
            return
        report = group_report(member.organisation, member.hotel_ids, report_period())
        if report.reviews:
            _send(_message(member, report), member)
        due.update(weekly_mail_at=timezone.now())


def _due_members() -> QuerySet[Member]:
    now = timezone.localtime() - MORNING
    monday = dt.datetime.combine(now.date() - now.weekday() * DAY, dt.time.min, now.tzinfo)
    members = Member.objects.filter(wants_weekly_mail=True, weekly_mail_at__lt=monday + MORNING)
    return members.filter(user__is_active=True).exclude(user__email="")


def _send(message: EmailMessage, member: Member) -> None:
    try:
        send_mail(message, member.user_id)
    except OSError as error:
        raise UserError("Cannot send the weekly mail: {error}", error=str(error)) from error


def _message(member: Member, report: GroupReport) -> EmailMessage:
    today, hotels = (
        timezone.localdate(),
        Hotel.objects.visible_to(member).filter(is_competitor=False),
    )
    last_week = Review.objects.filter(hotel__in=hotels, date__range=(today - WEEK, today - DAY))
    with translation.override(member.user.language):
        subject = _("%(name)s: your weekly report") % {"name": member.organisation.name}
        context = {
            "organisation": member.organisation,
            "site": settings.SITE_URL,
            "new": last_week.count(),
            "text": as_text(report, LISTED_HOTELS),
        }
        body = render_to_string("dashboard/weekly_mail.txt", context).lstrip()
        return EmailMessage(" ".join(subject.split()), body, to=[member.user.email])
