"""Mails alerts. Those that come close together share one message."""

import datetime as dt
import logging
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.translation import ngettext

from hotelplatform.accounts.models import Organisation, User
from hotelplatform.accounts.queries import members_of
from reviews.alerts.queries import alerts_of
from reviews.alerts.wording import shown
from reviews.models import Alert

logger = logging.getLogger(__name__)

PAUSE = dt.timedelta(minutes=15)  # Between an organisation's messages, and before a new attempt.
GIVE_UP_AFTER = dt.timedelta(days=3)
LISTED = 20


def send_due_mail() -> None:
    due = Alert.objects.filter(mail_due_at__lte=timezone.now())
    for organisation in Organisation.objects.filter(pk__in=due.values("organisation")):
        if ids := _claim(organisation):
            alerts = Alert.objects.filter(pk__in=ids)
            try:
                _send(
                    organisation,
                    list(alerts_of(organisation).filter(pk__in=ids).order_by("kind", "-pk")),
                )
            except OSError as error:
                logger.error("Cannot send alerts by mail: %s", error)
                alerts.filter(created_at__lt=timezone.now() - GIVE_UP_AFTER).update(
                    mail_due_at=None
                )
            else:
                alerts.update(mail_due_at=None)


@transaction.atomic
def _claim(organisation: Organisation) -> list[int]:
    """If the sender fails or dies, they fall due again."""
    organisation.lock()
    now, alerts = timezone.now(), Alert.objects.of(organisation)
    due = alerts.filter(mail_due_at__lte=now)
    if last := alerts.filter(mailed_at__gt=now - PAUSE).first():
        assert last.mailed_at
        due.update(mail_due_at=last.mailed_at + PAUSE)
        return []
    ids = list(due.values_list("pk", flat=True))
    due.update(mail_due_at=now + PAUSE, mailed_at=now)
    return ids


def _send(organisation: Organisation, alerts: list[Alert]) -> None:
    """It tries every member before it raises. No one gets an alert again for another's failure."""
    members = members_of(organisation).filter(wants_alert_mail=True, user__is_active=True)
    failure: OSError | None = None
    for member in members.exclude(user__email=""):
        if new := [alert for alert in alerts if alert.pk > member.last_mailed_alert]:
            try:
                _message(organisation, member.user, new).send()
            except SMTPRecipientsRefused as error:
                if any(code < 500 for code, _ in error.recipients.values()):
                    failure = error  # 4xx asks for a later attempt, as greylisting does.
                    continue
                logger.warning("The mail server refuses the address of user %s", member.user_id)
            except OSError as error:
                failure = error
                continue
            members.filter(pk=member.pk).update(last_mailed_alert=max(one.pk for one in new))
    if failure:
        raise failure


def _message(organisation: Organisation, user: User, alerts: list[Alert]) -> EmailMessage:
    with translation.override(user.language):
        subject = ngettext(
            "%(name)s: %(count)s new alert", "%(name)s: %(count)s new alerts", len(alerts)
        ) % {"name": " ".join(organisation.name.split()), "count": len(alerts)}
        context = {
            "organisation": organisation,
            "site": settings.SITE_URL,
            "alerts": shown(organisation, alerts[:LISTED]),
            "more": len(alerts[LISTED:]),
        }
        return EmailMessage(
            subject, render_to_string("reviews/alerts/mail.txt", context), to=[user.email]
        )
