from django import forms
from django.utils.translation import gettext_lazy as _

from reviews.results.filters import ALL_TIME, DEFAULT_PRESET, RECENT, Period
from reviews.results.forms import MAX_SEARCH, ReviewFilterForm, choice_field

PRESETS = {RECENT: _("3 months"), DEFAULT_PRESET: _("12 months"), ALL_TIME: _("All time")}


class PortfolioForm(ReviewFilterForm):
    preset = choice_field(PRESETS)
    q = forms.CharField(label=_("Search"), required=False, max_length=MAX_SEARCH)
    sort = forms.CharField(required=False)
    competitors = forms.BooleanField(required=False)

    def chosen_period(self) -> str | Period:
        """Dates, or else the name of a preset. With both dates left empty, it is all time."""
        if (period := self.period(Period())) != Period():
            return period
        return self.checked()["preset"] or (ALL_TIME if "start" in self.data else DEFAULT_PRESET)
