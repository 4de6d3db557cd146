from typing import Any

from django import forms

from hotelplatform.intake.dates import DAY_FIRST, MONTH_FIRST
from hotelplatform.intake.table import Options, parse_columns

MAX_UPLOAD_BYTES = 100_000_000


class UploadForm(forms.Form):
    """The file, and the answers to what an import may ask. Each names its command-line option."""

    file = forms.FileField(help_text="CSV, TSV or JSON Lines, plain or gzipped.")
    scale = forms.IntegerField(required=False, help_text="--scale: the highest possible rating.")
    date_order = forms.ChoiceField(
        required=False,
        choices=[("", "As the file shows"), (DAY_FIRST, "Day first"), (MONTH_FIRST, "Month first")],
        help_text="--date-order: for dates such as 3/4/2024.",
    )
    encoding = forms.CharField(required=False, help_text="--encoding: such as gb18030.")
    columns = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="--column: one FIELD=HEADER on each line, such as rating=Overall.",
    )

    def clean_file(self) -> Any:
        if self.cleaned_data["file"].size > MAX_UPLOAD_BYTES:
            raise forms.ValidationError(
                f"The limit is {MAX_UPLOAD_BYTES // 10**6} MB. Gzip it, or import it by command."
            )
        return self.cleaned_data["file"]

    def options(self) -> Options:
        given = self.cleaned_data
        columns = parse_columns(filter(str.strip, given["columns"].splitlines()))
        return Options(columns, given["encoding"], given["date_order"], given["scale"])
