import re
from typing import Any

from django import forms

from hotelplatform.hotels.models import MAX_NAME
from hotelplatform.intake.values import clean_name
from listings.intake import MAX_LABEL, MAX_TEXT
from listings.models import Listing
from listings.serializers import MAX_AMENITIES, MAX_NUMBER
from mlcore.graph.offer import plain_text


class ClaimForm(forms.Form):
    listing = forms.CharField(max_length=MAX_LABEL)
    hotel = forms.CharField(max_length=MAX_NAME)


class ChoiceForm(forms.Form):
    add = forms.CharField(required=False, max_length=MAX_LABEL)
    remove = forms.CharField(required=False, max_length=MAX_LABEL)
    reset = forms.BooleanField(required=False)


class WhatIfForm(forms.Form):
    name = forms.CharField(label="Title", required=False, max_length=MAX_TEXT)
    price = forms.FloatField(required=False, min_value=0.01, max_value=MAX_NUMBER)
    minimum_nights = forms.FloatField(required=False, min_value=0, max_value=MAX_NUMBER)
    maximum_nights = forms.FloatField(required=False, min_value=0, max_value=MAX_NUMBER)
    instant_bookable = forms.NullBooleanField(label="Instant booking")
    description = forms.CharField(required=False, max_length=2 * MAX_TEXT, widget=forms.Textarea)
    amenities = forms.CharField(
        label="Amenities, one a line",
        required=False,
        max_length=2 * MAX_TEXT,
        widget=forms.Textarea,
    )

    @classmethod
    def of(cls, listing: Listing, data: Any = None) -> "WhatIfForm":
        initial = {name: getattr(listing, name) for name in cls.base_fields}
        whole = {n: int(v) for n, v in initial.items() if isinstance(v, float) and v.is_integer()}
        texts = {"description": _with_line_breaks(listing.description)}
        texts["amenities"] = "\n".join(listing.amenities)
        return cls(data, initial=initial | whole | texts, label_suffix="")

    def clean_amenities(self) -> list[str]:
        labels = list(filter(None, map(clean_name, self.cleaned_data["amenities"].splitlines())))
        if len(labels) > MAX_AMENITIES:
            raise forms.ValidationError(f"At most {MAX_AMENITIES} amenities.")
        return labels

    def edits(self) -> dict[str, Any]:
        """Only what differs from the offer, and a browser's line ends are no difference."""
        edits = {name: self.cleaned_data[name] for name in self.changed_data}
        if edits.get("description", "").split() == self.initial["description"].split():
            edits.pop("description", None)
        return edits


def _with_line_breaks(markup: str) -> str:
    return "\n".join(map(plain_text, re.split(r"<br ?/?>|\n", markup))).strip()
