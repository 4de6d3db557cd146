"""Defines the forms of actions."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from hotelplatform.accounts.models import Member
from hotelplatform.accounts.queries import members_seeing
from hotelplatform.api.fields import MAX_ID
from hotelplatform.common.cleaning import clean_lines, clean_name
from hotelplatform.hotels.models import Hotel
from hotelplatform.web.hotel_fields import OWN, HotelChoices, HotelFilterField
from hotelplatform.web.pages import Form
from reviews.actions.models import MAX_NOTE, MAX_TITLE
from reviews.actions.queries import STATES
from reviews.figures.problem_counts import NAMED_PROBLEMS
from reviews.results.filtersets import choices_of
from reviews.results.names import DEPARTMENT_NAMES, problem_name


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    input_formats = ["%Y-%m-%d"]


class OwnerField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, member: Member) -> str:
        return member.user.username


class OriginForm(Form):
    """Reads from the address what an action is opened from: a review, or a hotel's problem."""

    review = forms.IntegerField(label=_("Review"), required=False, max_value=MAX_ID)
    problem = forms.ChoiceField(
        label=_("Problem"), required=False, choices=choices_of(NAMED_PROBLEMS)
    )

    def __init__(self, member: Member, data: Any) -> None:
        super().__init__(data)
        self.hotels = HotelChoices(Hotel.objects.visible_to(member), OWN)
        self.fields["hotel"] = HotelFilterField(self.hotels)


class ListForm(Form):
    state = forms.ChoiceField(required=False, choices=choices_of(STATES))
    department = forms.ChoiceField(required=False, choices=choices_of(DEPARTMENT_NAMES))
    mine = forms.BooleanField(required=False)

    def __init__(self, member: Member, data: Any) -> None:
        super().__init__(data)
        hotels = HotelChoices(Hotel.objects.visible_to(member), OWN)
        self.fields["hotel"] = HotelFilterField(hotels, [("", _("All"))])


class ActionForm(Form):
    title = forms.CharField(label=_("What is to be done"), max_length=MAX_TITLE)
    problem = forms.ChoiceField(
        label=_("Problem"),
        required=False,
        help_text=_("Reviews that name it are the evidence, and show whether the fix worked."),
    )
    owner = OwnerField(None, label=_("Who is to do it"), required=False, empty_label=_("Nobody"))
    department = forms.ChoiceField(label=_("Department"), choices=list(DEPARTMENT_NAMES.items()))
    due_on = DayField(label=_("Due date"))
    note = forms.CharField(
        label=_("Note"), required=False, max_length=MAX_NOTE, widget=forms.Textarea({"rows": 3})
    )

    def __init__(self, data: Any, hotel: Hotel, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        fields: dict[str, Any] = self.fields
        fields["owner"].queryset = members_seeing(hotel.organisation, [hotel.pk])
        problems = sorted(NAMED_PROBLEMS, key=problem_name)
        fields["problem"].choices = [
            ("", _("None of these")),
            *((problem, problem_name(problem)) for problem in problems),
        ]

    def clean_title(self) -> str:
        return clean_name(self.cleaned_data["title"])

    def clean_note(self) -> str:
        return clean_lines(self.cleaned_data["note"])


class DoneForm(Form):
    fixed_on = DayField(label=_("Date of the fix"))
