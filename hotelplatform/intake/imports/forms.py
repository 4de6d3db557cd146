from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from hotelplatform.accounts.models import Member
from hotelplatform.common.cleaning import clean_name
from hotelplatform.hotels.models import Hotel
from hotelplatform.intake.cells.dates import DAY_FIRST, MONTH_FIRST
from hotelplatform.intake.columns.formats import layout_of
from hotelplatform.intake.columns.options import MAX_SCALE, Options
from hotelplatform.intake.columns.table import Table
from hotelplatform.intake.hooks import IMPORTERS
from hotelplatform.intake.imports.field_labels import FIELD_LABELS
from hotelplatform.intake.models import MAX_NAME, Import
from hotelplatform.web.filters import translated
from hotelplatform.web.hotel_fields import HotelChoices, HotelField

NO_COLUMN = "-"
ORDER_NAMES = {DAY_FIRST: _("Day first"), MONTH_FIRST: _("Month first")}
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "gb18030": "GB18030 or GBK",
    "big5": "Big5",
    "cp932": "Shift-JIS",
    "cp949": "CP949 or EUC-KR",
    **{f"cp{number}": f"Windows-{number}" for number in (1250, 1251, 1252, 1254, 1256)},
}


def _target_field(kind: str) -> forms.CharField:
    importer = IMPORTERS[kind]
    return forms.CharField(
        label=importer.target_label,
        help_text=importer.target_help,
        max_length=MAX_NAME,
        required=False,
    )


def _date_field() -> forms.DateField:
    return forms.DateField(
        required=False,
        label=_("Snapshot date"),
        help_text=_("The day that the file describes. Leave it empty if the file says so itself."),
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
    )


def _date_in(given: dict[str, Any]) -> str | None:
    return str(given["date"]) if given.get("date") else None


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("File"), help_text=_("CSV, Excel, JSON or JSON Lines: plain, gzipped or in a zip.")
    )

    def __init__(self, member: Member, kind: str, data: Any = None, files: Any = None) -> None:
        super().__init__(data, files, label_suffix="")
        if member.is_limited:
            hotels = HotelChoices(Hotel.objects.visible_to(member))
            self.fields["hotel"] = HotelField(hotels, [("", "")], label=_("Hotel"))
        else:
            self.fields["target"] = _target_field(kind)
        if IMPORTERS[kind].takes_date:
            self.fields["date"] = _date_field()

    def options(self) -> Options:
        return Options(date=_date_in(self.cleaned_data))


class CorrectionForm(forms.Form):
    """Takes the answers to what an import may ask."""

    scale = forms.IntegerField(
        required=False,
        min_value=2,
        max_value=MAX_SCALE,
        label=_("Scale"),
        help_text=_("The highest possible rating, such as 5 or 10."),
    )
    date_order = forms.ChoiceField(
        required=False,
        choices=[
            ("", _("As the file shows")),
            *ORDER_NAMES.items(),
        ],
        label=_("Date order"),
        help_text=_("How to read a date such as 3/4/2024."),
    )
    encoding = forms.ChoiceField(
        required=False,
        choices=[("", _("As detected")), *ENCODINGS.items()],
        label=_("Encoding"),
        help_text=_("Change this if the text looks garbled."),
    )

    def __init__(self, file_import: Import, table: Table | None, data: Any = None) -> None:
        chosen = file_import.options["columns"]
        initial = {
            f"column.{name}": f"={header}" if header else NO_COLUMN
            for name, header in chosen.items()
        }
        super().__init__(
            data,
            initial=file_import.options | initial | {"target": file_import.target},
            label_suffix="",
        )
        self.fields = {"target": _target_field(file_import.kind), **self.fields}
        self.fields["target"].disabled = file_import.hotel_id is not None
        if IMPORTERS[file_import.kind].takes_date:
            self.fields["date"] = _date_field()
            self.fields["is_whole"] = forms.BooleanField(
                required=False,
                label=_("Whole market"),
                help_text=_("Tick this only if the market really lost most of its listings."),
            )
        self._names = list(layout_of(file_import.kind).headers)
        found = table.columns if table else {}
        headers = dict.fromkeys(
            filter(str.strip, [*(table.header if table else ()), *chosen.values()])
        )
        self._doubts = table.doubts if table else {}
        samples = {column.header: str(column) for column in table.sample} if table else {}
        automatic: object
        for name in self._names:
            if name in self._doubts:
                automatic, offered = (
                    _("Choose one"),
                    [column.header for column in self._doubts[name]],
                )
            elif name in found and name not in chosen:
                automatic, offered = _("Automatic: %(header)s") % {"header": found[name][:60]}, []
            else:
                automatic, offered = _("Automatic") if name in chosen else _("Not found"), []
            choices = [
                ("", automatic),
                *((f"={header}", samples[header]) for header in offered),
                (NO_COLUMN, _("Use no column")),
                *(
                    (f"={header}", samples.get(header, header[:60]))
                    for header in headers
                    if header not in offered
                ),
            ]
            self.fields[f"column.{name}"] = forms.CharField(
                required=False,
                label=translated(FIELD_LABELS[name]),
                max_length=1000,
                widget=forms.Select(choices=choices),
            )

    def questions(self) -> list[forms.BoundField]:
        return [self[f"column.{name}"] for name in self._doubts]

    def settings(self) -> list[forms.BoundField]:
        return [field for field in self if not field.name.startswith("column.")]

    def columns(self) -> list[forms.BoundField]:
        return [self[f"column.{name}"] for name in self._names if name not in self._doubts]

    def answers(self) -> tuple[str, Options]:
        given = self.cleaned_data
        columns = {name: choice[1:] for name in self._names if (choice := given[f"column.{name}"])}
        options = Options(
            columns,
            given["encoding"] or None,
            given["date_order"] or None,
            given["scale"],
            _date_in(given),
            given.get("is_whole", False),
        )
        return clean_name(given["target"]), options
