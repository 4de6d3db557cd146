"""Reads the portfolio's period, search and order from its URL."""

from django import forms
from django.utils.translation import gettext_lazy as _

from hotelplatform.web.pages import Form
from reviews.results.filters import ALL_TIME, DEFAULT_PRESET, RECENT, Period
from reviews.results.filtersets import MAX_SEARCH, PagePeriodFilters

PRESETS = {RECENT: _("3 months"), DEFAULT_PRESET: _("12 months"), ALL_TIME: _("All time")}


class PortfolioForm(Form):
    preset = forms.ChoiceField(required=False, choices=PRESETS)
    q = forms.CharField(label=_("Search"), required=False, max_length=MAX_SEARCH)
    sort = forms.CharField(required=False)
    competitors = forms.BooleanField(required=False)

    def chosen_period(self) -> str | Period:
        """Return the dates, or else the name of a preset. Two empty dates mean all time."""
        if (period := PagePeriodFilters(self.data).period(Period())) != Period():
            return period
        return self.checked()["preset"] or (ALL_TIME if "start" in self.data else DEFAULT_PRESET)
