"""Defines the forms that connect a source and map its properties."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from hotelplatform.hotels.models import MAX_NAME
from hotelplatform.web.hotel_fields import HotelChoices, HotelField
from hotelplatform.web.pages import Form
from reviews.sources.connectors.connector import Connector
from reviews.sources.connectors.models import Property

NEW_HOTEL = "new"


class SecretForm(Form):
    """Asks for a service's credentials, and never shows them again, even after a mistake."""

    def __init__(self, connector: type[Connector], data: Any) -> None:
        super().__init__(data)
        self._names = [credential.name for credential in connector.credentials]
        for credential in connector.credentials:
            self.fields[credential.name] = forms.CharField(
                label=credential.label, widget=forms.PasswordInput({"autocomplete": "new-password"})
            )

    @property
    def secret(self) -> dict[str, str]:
        return {name: self.cleaned_data[name] for name in self._names}


class ConnectForm(SecretForm):
    name = forms.CharField(
        label=_("Name"),
        required=False,
        max_length=MAX_NAME,
        help_text=_("Needed only to tell two accounts at one service apart."),
    )


class MappingForm(Form):
    """Has a choice of hotel for each property. One that is left out of the request is unchanged."""

    def __init__(self, properties: Sequence[Property], hotels: HotelChoices, data: Any) -> None:
        super().__init__(data)
        self._properties = {f"property-{row.pk}": row for row in properties}
        others = [("", _("Do not fetch its reviews")), (NEW_HOTEL, _("A hotel of the same name"))]
        hotels.with_ids({row.hotel_id for row in properties if row.hotel_id})  # In one query.
        for name, row in self._properties.items():
            self.fields[name] = HotelField(
                hotels, others, label=row.name, required=False, initial=row.hotel_id
            )

    @property
    def chosen(self) -> dict[Property, int | str | None]:
        given = self._properties.items()
        return {row: self.cleaned_data[name] for name, row in given if name in self.data}
