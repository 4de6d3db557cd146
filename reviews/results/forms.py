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
from reviews.models import MAX_LABEL
from reviews.results.filters import SPLITS, Period, ReviewFilter
from reviews.results.queries import SENTIMENTS, Pick

MAX_SEARCH = 100


def day_field(label: Any, form: str = "%Y-%m-%d") -> forms.DateField:
    limits = [MinValueValidator(dt.date(1900, 1, 1)), MaxValueValidator(dt.date(2200, 1, 1))]
    return forms.DateField(label=label, required=False, input_formats=[form], validators=limits)


def choice_field(values: Any) -> forms.ChoiceField:
    return forms.ChoiceField(required=False, choices=[(value, value) for value in values])


def _label() -> forms.CharField:
    return forms.CharField(required=False, max_length=MAX_LABEL)


class ReviewFilterForm(Form):
    start = day_field(_("From"))
    end = day_field(_("To"))
    before_start = day_field(_("From"))
    before_end = day_field(_("To"))
    month = day_field(_("Month"), "%Y-%m")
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

    def review_filter(self, hotel: Hotel, default: Period) -> ReviewFilter:
        given = self.checked()
        return ReviewFilter(hotel, self.period(default), {n: given[n] for n in SPLITS if given[n]})


class PickForm(Form):
    sentiment = choice_field(SENTIMENTS)
    aspect = choice_field(ASPECTS)
    topic = _label()
    polarity = choice_field(POLARITIES)
    rated = forms.BooleanField(required=False)
    open = forms.BooleanField(required=False)
    q = forms.CharField(label=_("Search"), required=False, max_length=MAX_SEARCH)

    def pick(self) -> Pick:
        given = self.checked()
        values = {field.name: given[field.name] for field in fields(Pick)}
        return Pick(**values | {"topic": given["aspect"] and given["topic"]})
