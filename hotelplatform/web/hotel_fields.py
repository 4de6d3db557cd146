"""Defines the form fields that choose hotels.

They list the hotels if there are few. Otherwise the user types a name, and site.js suggests some.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.forms.utils import flatatt
from django.template.loader import render_to_string
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from hotelplatform.common.cleaning import clean_name
from hotelplatform.common.searching import contains, equals

MAX_LISTED = 200
MAX_SUGGESTED = 20
OWN, COMPETITORS = KINDS = ("own", "competitors")

Choice = tuple[Any, Any]


class HotelChoices:
    """Holds the hotels that a field offers: all of these, or those of one of KINDS."""

    def __init__(self, hotels: QuerySet[Any], kind: str = "") -> None:
        hotels = hotels.filter(is_competitor=kind == COMPETITORS) if kind else hotels
        self.kind, self._rows = kind, hotels.order_by("name").values_list("pk", "name")
        self._names: dict[int, str] = {}

    @cached_property
    def first(self) -> list[Choice]:
        return list(self._rows[: MAX_LISTED + 1])

    @property
    def are_many(self) -> bool:
        return len(self.first) > MAX_LISTED

    def with_ids(self, ids: Collection[int]) -> list[Choice]:
        """Return those of these hotels that are offered. Each is fetched only once."""
        if unknown := set(ids) - self._names.keys():
            self._names.update(self._rows.filter(pk__in=unknown))
        return [(pk, name) for pk, name in self._names.items() if pk in ids]

    def suggested(self, typed: str) -> list[str]:
        rows = self._rows.filter(*(contains("name", word) for word in typed.split()))
        return [name for _, name in rows[:MAX_SUGGESTED]]

    def id_of(self, name: str) -> int:
        found = self._rows.filter(name=name) or self._rows.filter(equals("name", name))[:2]
        if len(found) != 1:
            message = _("No hotel that you can choose here is called “%(name)s”.")
            raise forms.ValidationError(message, params={"name": name})
        return int(found[0][0])


class _Typed(str):
    """Marks a name that was typed. A hotel's name may look like an id."""


def _typed_in(data: Any, name: str) -> list[_Typed]:
    key = f"{name}-name"
    given = data.getlist(key) if hasattr(data, "getlist") else [data.get(key, "")]
    return [_Typed(typed) for typed in map(clean_name, given) if typed]


def _ids_in(values: Iterable[Any]) -> list[int]:
    given = [str(value) for value in values if not isinstance(value, _Typed)]
    return [int(value) for value in given if value.isdecimal() and len(value) < 19]


def _name_boxes(hotels: HotelChoices, name: str, typed: list[str], **more: Any) -> SafeString:
    context = {"hotels": hotels, "name": name, "values": typed, **more}
    return SafeString(render_to_string("hotels/name_boxes.html", context))


class _HotelSelect(forms.Widget):
    def __init__(self, hotels: HotelChoices, others: Sequence[Choice]) -> None:
        super().__init__()
        self._hotels, self._others = hotels, others

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        return next(iter(_typed_in(data, name)), data.get(name))

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        hotels, attrs = self._hotels, attrs or {}
        if not hotels.are_many:
            return self._select(name, value, attrs, hotels.first)
        chosen = hotels.with_ids(_ids_in([value]))
        typed = [value if isinstance(value, _Typed) else ""]
        if len(self._others) > 1:
            box = _name_boxes(hotels, name, typed, label=_("Or another hotel"))
            return self._select(name, value, attrs, chosen) + box
        shown = [hotel for _, hotel in chosen] or typed
        blank = next((label for _, label in self._others), "")
        return _name_boxes(hotels, name, shown, attributes=flatatt(attrs), placeholder=blank)

    def _select(self, name: str, value: Any, attrs: Any, hotels: list[Choice]) -> SafeString:
        """Django's own widget renders a template for each option, which is much slower."""
        options = format_html_join(
            "",
            '<option value="{}"{}>{}</option>',
            (
                (key, " selected" if str(key) == str(value) else "", label)
                for key, label in (*self._others, *hotels)
            ),
        )
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(attrs), options)


class _HotelCheckboxes(forms.CheckboxSelectMultiple):
    def __init__(self, hotels: HotelChoices) -> None:
        super().__init__()
        self._hotels = hotels

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        return [*(super().value_from_datadict(data, files, name) or []), *_typed_in(data, name)]

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        hotels, value = self._hotels, value or []
        self.choices = hotels.with_ids(_ids_in(value)) if hotels.are_many else hotels.first
        checkboxes = super().render(name, _ids_in(value), attrs, renderer)
        if not hotels.are_many:
            return checkboxes
        typed = [*(given for given in value if isinstance(given, _Typed)), ""]
        return _name_boxes(hotels, name, typed, label=_("Add a hotel"), repeats=True) + checkboxes


def _checked_ids(hotels: HotelChoices, values: Sequence[Any]) -> list[int]:
    ids = _ids_in(values)
    named = [hotels.id_of(value) for value in values if isinstance(value, _Typed)]
    if len(ids) + len(named) < len(values) or len(hotels.with_ids(ids)) < len(set(ids)):
        raise forms.ValidationError(_("That hotel is not one of the choices."))
    return list(dict.fromkeys(ids + named))


class HotelField(forms.Field):
    """Gives a hotel's id, or the key of one of the `others`, which are offered before hotels."""

    def __init__(self, hotels: HotelChoices, others: Sequence[Choice] = (), **options: Any) -> None:
        super().__init__(widget=_HotelSelect(hotels, others), **options)
        self._hotels, self._keys = hotels, [key for key, _ in others]

    def to_python(self, value: Any) -> Any:
        if not value or (value in self._keys and not isinstance(value, _Typed)):
            return value or None
        return _checked_ids(self._hotels, [value])[0]


class HotelFilterField(HotelField):
    """Takes any id, since a link may name a hotel that is gone. The view must limit its query."""

    def __init__(self, hotels: HotelChoices, others: Sequence[Choice] = ()) -> None:
        super().__init__(hotels, others, label=_("Hotel"), required=False)

    def to_python(self, value: Any) -> Any:
        if isinstance(value, _Typed):
            return super().to_python(value)
        return forms.IntegerField(required=False).clean(value)


class HotelsField(forms.Field):
    """Gives the ids of several hotels."""

    def __init__(self, hotels: HotelChoices, **options: Any) -> None:
        super().__init__(widget=_HotelCheckboxes(hotels), **options)
        self._hotels = hotels

    def to_python(self, value: Any) -> list[int]:
        return _checked_ids(self._hotels, value)
