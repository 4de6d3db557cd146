"""The filters that live in a page's URL, and the forms of the inbox."""

import datetime as dt
from dataclasses import fields
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.translation import gettext_lazy as _

from hotelplatform.hotels.models import Hotel
from hotelplatform.web.pages import Form
from mlcore.errors import UserError
from mlcore.sentiment.results import ASPECTS, POLARITIES
from reviews.models import MAX_LABEL, Handling
from reviews.queries import SENTIMENTS, Pick
from reviews.scope import ALL_TIME, DEFAULT_PRESET, RECENT, SPLITS, Period, Scope

MAX_SEARCH = 100
MAX_NOTE = 5000
PRESETS = {RECENT: _("3 months"), DEFAULT_PRESET: _("12 months"), ALL_TIME: _("All time")}


def _day(label: Any, form: str = "%Y-%m-%d") -> forms.DateField:
    limits = [MinValueValidator(dt.date(1900, 1, 1)), MaxValueValidator(dt.date(2200, 1, 1))]
    return forms.DateField(label=label, required=False, input_formats=[form], validators=limits)


def _one_of(values: Any) -> forms.ChoiceField:
    return forms.ChoiceField(required=False, choices=[(value, value) for value in values])


def _label() -> forms.CharField:
    return forms.CharField(required=False, max_length=MAX_LABEL)


class ScopeForm(Form):
    start = _day(_("From"))
    end = _day(_("To"))
    before_start = _day(_("From"))
    before_end = _day(_("To"))
    month = _day(_("Month"), "%Y-%m")
    language, source, trip_type, room_type = _label(), _label(), _label(), _label()

    def period(self, default: Period, prefix: str = "") -> Period:
        """Absent from the URL, it is the default. Present and empty, an end is open."""
        names = f"{prefix}start", f"{prefix}end"
        if not any(name in self.data for name in names):
            return default
        start, end = (self.checked()[name] for name in names)
        if start and end and start > end:
            raise UserError("The period ends before it starts.")
        return Period(start, end)

    def scope(self, hotel: Hotel, default: Period) -> Scope:
        given = self.checked()
        return Scope(hotel, self.period(default), {n: given[n] for n in SPLITS if given[n]})


class PickForm(Form):
    sentiment = _one_of(SENTIMENTS)
    aspect = _one_of(ASPECTS)
    topic = _label()
    polarity = _one_of(POLARITIES)
    rated = forms.BooleanField(required=False)
    open = forms.BooleanField(required=False)
    q = forms.CharField(label=_("Search"), required=False, max_length=MAX_SEARCH)

    def pick(self) -> Pick:
        given = self.checked()
        values = {field.name: given[field.name] for field in fields(Pick)}
        return Pick(**values | {"topic": given["aspect"] and given["topic"]})


class InboxForm(PickForm):
    state = _one_of(("open", "all", *Handling.State.values))
    hotel = forms.IntegerField(required=False)
    assignee = forms.IntegerField(required=False)  # 0 is nobody.
    end = _day(_("Dated up to"))
    newest = forms.IntegerField(required=False)  # The last score that the page knew of.
    newest_review = forms.IntegerField(required=False)


class PortfolioForm(ScopeForm):
    preset = _one_of(PRESETS)
    q = forms.CharField(label=_("Search"), required=False, max_length=MAX_SEARCH)
    sort = forms.CharField(required=False)
    competitors = forms.BooleanField(required=False)

    def chosen_period(self) -> str | Period:
        """Dates, or else the name of a preset. With both dates left empty, it is all time."""
        if (period := self.period(Period())) != Period():
            return period
        return self.checked()["preset"] or (ALL_TIME if "start" in self.data else DEFAULT_PRESET)


class HandlingForm(Form):
    """It changes only what is sent, and differs from the `was_` field that the page sent too."""

    state = forms.ChoiceField(required=False, choices=Handling.State.choices)
    move_to = forms.ChoiceField(required=False, choices=Handling.State.choices)  # A button's state.
    assignee = forms.IntegerField(required=False)
    note = forms.CharField(label=_("Note"), required=False, max_length=MAX_NOTE)
    label = _one_of(POLARITIES)
    is_false_alarm = forms.BooleanField(required=False)

    def _is_new(self, name: str) -> bool:
        return name in self.data and self.data[name] != self.data.get(f"was_{name}")

    def changes(self) -> dict[str, Any]:
        values = {name: value for name, value in self.checked().items() if self._is_new(name)}
        chosen, pressed = values.pop("state", ""), values.pop("move_to", "")
        return values | ({"state": pressed or chosen} if pressed or chosen else {})
