"""Tells owners of their new actions by mail, and reminds them of late ones."""

import datetime as dt
import logging
from collections.abc import Iterable

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from hotelplatform.accounts.models import Member
from hotelplatform.common.outbox import Outbox, send_mail
from reviews.actions.models import Action
from reviews.actions.queries import actions_of

logger = logging.getLogger(__name__)

RETRY_AFTER = dt.timedelta(minutes=15)
REMINDER_DAYS = (1, 8, 22, 50)  # After the due date. Each wait is twice the last, and then it ends.
MORNING = dt.time(7)


def next_mail_at(action: Action) -> dt.datetime | None:
    if action.fixed_on or not action.owner_id:
        return None
    if not action.is_owner_told:
        return timezone.now()
    days = (action.due_on + dt.timedelta(days=late) for late in REMINDER_DAYS)
    times = (timezone.make_aware(dt.datetime.combine(day, MORNING)) for day in days)
    return next((time for time in times if time > timezone.now()), None)


class ActionOutbox(Outbox):
    """Treats each owner as a receiver, so that actions that are due together share one message."""

    def due_receivers(self) -> Iterable[int]:
        due = Action.objects.filter(mail_due_at__lte=timezone.now()).exclude(owner=None)
        return due.values_list("owner", flat=True).distinct()

    def send(self, receiver: int) -> None:
        if not (owner := Member.objects.filter(pk=receiver).first()):
            return
        owned = actions_of(owner.organisation).filter(owner=owner)
        due = list(owned.filter(mail_due_at__lte=timezone.now()).order_by("due_on", "pk"))
        is_settled = _send(owner, [action for action in due if owner.sees(action.hotel_id)])
        with transaction.atomic():
            owner.organisation.lock()
            for action in owned.filter(pk__in=[action.pk for action in due]):
                action.is_owner_told |= is_settled
                retry_at = action.mail_due_at and timezone.now() + RETRY_AFTER
                action.mail_due_at = next_mail_at(action) if is_settled else retry_at
                action.save(update_fields=["is_owner_told", "mail_due_at"])


def _send(owner: Member, actions: list[Action]) -> bool:
    """Mail the owner, if that can be done at all. Return False if it should be tried again."""
    if not (actions and settings.SENDS_MAIL and owner.user.is_active and owner.user.email):
        return True
    try:
        send_mail(_message(owner, actions), owner.user_id, str(actions[0].mail_due_at))
    except OSError as error:
        logger.error("Cannot send actions by mail: %s", error)
        return False
    return True


def _message(owner: Member, actions: list[Action]) -> EmailMessage:
    with translation.override(owner.user.language):
        first, count = actions[0], len(actions)
        if count > 1:
            subject = ngettext(
                "%(count)s action is waiting for you",
                "%(count)s actions are waiting for you",
                count,
            ) % {"count": count}
        else:
            subject = (
                _("Your action at %(hotel)s is late: %(title)s")
                if first.is_owner_told
                else _("A new action for you at %(hotel)s: %(title)s")
            ) % {"hotel": first.hotel.name, "title": first.title}
        context = {"actions": actions, "site": settings.SITE_URL, "member": owner}
        body = render_to_string("reviews/actions/mail.txt", context)
        return EmailMessage(" ".join(subject.split()), body, to=[owner.user.email])
