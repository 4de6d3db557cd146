"""Defines the inbox's own filters, and the forms beside each review."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from hotelplatform.accounts.models import Member
from hotelplatform.hotels.models import Hotel
from hotelplatform.web.hotel_fields import OWN, HotelChoices, HotelFilterField
from hotelplatform.web.pages import Form
from mlcore.errors import UserError
from mlcore.sentiment.results import POLARITIES
from mlcore.text.segments import Span
from reviews.inbox.finding_rows import FINDINGS
from reviews.models import MAX_LABEL, Handling
from reviews.results.filtersets import ISO_DAY, choices_of

MAX_NOTE = 5000
MAX_SELECTED = 200
UNANSWERED_TAB, MINE_TAB = "unanswered", "mine"


class InboxForm(Form):
    tab = forms.ChoiceField(required=False, choices=choices_of((UNANSWERED_TAB, MINE_TAB)))
    state = forms.ChoiceField(
        required=False, choices=choices_of(("open", "all", *Handling.State.values))
    )
    assignee = forms.IntegerField(required=False)  # 0 is nobody.
    end = forms.DateField(label=_("Dated up to"), required=False, **ISO_DAY)
    newest = forms.IntegerField(required=False)  # The last score that the page knew of.
    newest_review = forms.IntegerField(required=False)

    def __init__(self, member: Member, data: Any) -> None:
        super().__init__(data)
        hotels = HotelChoices(Hotel.objects.visible_to(member), OWN)
        self.fields["hotel"] = HotelFilterField(hotels, [("", _("All"))])


class SelectionForm(Form):
    """It has no way to send replies, as a person reads each one before it goes."""

    do = forms.ChoiceField(choices=choices_of(("assign", "done", "answered")))
    assignee = forms.IntegerField(required=False)

    def selected(self, ids: list[str]) -> list[int]:
        if not 0 < len(ids) <= MAX_SELECTED:
            raise UserError("Select between 1 and {limit} reviews.", limit=MAX_SELECTED)
        return [int(pk) for pk in ids if re.fullmatch("[0-9]{1,18}", pk)]


class ReplyForm(Form):
    do = forms.ChoiceField(choices=choices_of(("send", "record", "undo")))
    text = forms.CharField(label=_("Reply"), required=False)


class HandlingForm(Form):
    """It changes a field only if the sent value differs from its `was_` twin, which holds what the
    page showed. So it does not undo a colleague's change.
    """

    state = forms.ChoiceField(required=False, choices=Handling.State.choices)
    move_to = forms.ChoiceField(required=False, choices=Handling.State.choices)  # A button's state.
    assignee = forms.IntegerField(required=False)
    note = forms.CharField(label=_("Note"), required=False, max_length=MAX_NOTE)
    label = forms.ChoiceField(required=False, choices=choices_of(POLARITIES))
    is_false_alarm = forms.BooleanField(required=False)

    def _is_new(self, name: str) -> bool:
        return name in self.data and self.data[name] != self.data.get(f"was_{name}")

    def changes(self) -> dict[str, Any]:
        values = {name: value for name, value in self.checked().items() if self._is_new(name)}
        chosen, pressed = values.pop("state", ""), values.pop("move_to", "")
        return values | ({"state": pressed or chosen} if pressed or chosen else {})


class CorrectionForm(Form):
    was_text = forms.IntegerField(label=_("Review"))  # The digest of the text that the page showed.
    clause = forms.RegexField(r"^[0-9]{1,6}-[0-9]{1,6}$", label=_("The words that say it"))
    # A keyword's urgent matter can have any name, so this is checked against the review.
    remove = forms.CharField(required=False, max_length=2 * MAX_LABEL, strip=False)
    add = forms.ChoiceField(required=False, choices=choices_of(FINDINGS))

    def span(self) -> Span:
        start, end = self.checked()["clause"].split("-")
        return int(start), int(end)
