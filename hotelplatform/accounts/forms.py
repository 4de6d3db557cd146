"""Defines the forms for logging in, and for managing an organisation, its members and keys."""

from typing import Any

from allauth.account import forms as allauth_forms
from django import forms
from django.contrib.auth.forms import UserCreationForm
from django.utils.translation import gettext_lazy as _

from hotelplatform.accounts.keys import MAX_DAYS
from hotelplatform.accounts.models import ApiKey, Member, Organisation, Role, User
from hotelplatform.web.hotel_fields import HotelChoices, HotelsField
from hotelplatform.web.pages import Form


class LoginForm(allauth_forms.LoginForm):  # type: ignore[misc]
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["login"] = forms.CharField(
            label=_("Username or e-mail address"),
            max_length=254,
            widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
        )


class ProfileForm(Form):
    email = forms.EmailField(
        label=_("E-mail address"),
        required=False,
        max_length=254,
        help_text=_("For alerts, to log in, and to reset your password."),
    )
    wants_alert_mail = forms.BooleanField(label=_("Send me alerts by e-mail"), required=False)
    wants_weekly_mail = forms.BooleanField(
        label=_("Send me the group report each Monday"), required=False
    )


class RoleForm(Form):
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices, initial=Role.VIEWER)


class HotelsForm(Form):
    def __init__(self, organisation: Organisation, data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        hotel_model = ApiKey.hotels.field.related_model
        self.fields["hotels"] = HotelsField(
            HotelChoices(hotel_model._default_manager.filter(organisation=organisation)),
            label=_("Only these hotels"),
            required=False,
            help_text=_("Choose none for all."),
        )


class MemberHotelsForm(HotelsForm):
    def __init__(self, member: Member, data: Any) -> None:
        super().__init__(member.organisation, data, initial={"hotels": member.hotel_ids})
        # Choosing none must not open all hotels to a member whose last one was deleted.
        self.fields["hotels"].required, self.fields["hotels"].help_text = True, ""


class InvitationForm(HotelsForm, RoleForm):
    name = forms.CharField(label=_("Who it is for"), required=False, max_length=200)

    field_order = ["name", "role"]


class JoiningForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username", "email"]


class OrganisationForm(Form):
    name = forms.CharField(label=_("Name"), max_length=200)


class KeyForm(HotelsForm):
    name = forms.CharField(label=_("What it is for"), max_length=200)
    can_write = forms.BooleanField(label=_("It may add and change data"), required=False)
    days = forms.IntegerField(
        label=_("Days until it expires"),
        required=False,
        min_value=1,
        max_value=MAX_DAYS,
        help_text=_("Leave empty for never."),
    )


class DeletionForm(Form):
    """Asks for the name of what is to be deleted, so that no one deletes by a slip."""

    name = forms.CharField(label=_("Type its name to confirm"), max_length=1000)

    def __init__(self, name: str, data: Any) -> None:
        super().__init__(data)
        self._name = name

    def clean_name(self) -> None:
        if self.cleaned_data["name"].split() != self._name.split():
            raise forms.ValidationError(_("That is not its name."))
