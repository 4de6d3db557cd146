"""Words a message's advice for the page and for the API.

A message that advises an option has it as a value whose name begins with "option", spelt as a
command takes it. The page names its own field in that place, and the API its parameter.
"""

from collections.abc import Mapping

from hotelplatform.intake.imports.field_labels import FIELD_LABELS
from hotelplatform.web.filters import translated
from mlcore.messages import Message

PAGE_FIELDS = {
    "--scale": Message("the “Scale” field"),
    "--encoding": Message("the “Encoding” field"),
    "--hotel": Message("the “Hotel” field"),
    "--date": Message("the “Snapshot date” field"),
    "--whole": Message("the “Whole market” box"),
    "--date-order day-first or month-first": Message("the “Date order” field"),
} | {
    f"--column {field}=HEADER": Message("the “{label}” menu", label=label)
    for field, label in FIELD_LABELS.items()
}
API_PARAMETERS = {
    "--scale": "`scale`",
    "--encoding": "`encoding`",
    "--hotel": "`target`",
    "--date": "`date`",
    "--whole": "`whole`",
    "--date-order day-first or month-first": "`date_order` set to day-first or month-first",
} | {f"--column {field}=HEADER": f"`column` set to {field}=HEADER" for field in FIELD_LABELS}


def for_page(message: str) -> str:
    return translated(reworded(message, PAGE_FIELDS))


def for_api(message: str) -> str:
    return reworded(message, API_PARAMETERS)


def reworded(message: str, wording: Mapping[str, str]) -> str:
    if not isinstance(message, Message):
        return message
    values = {
        name: wording.get(value, value) if name.startswith("option") else reworded(value, wording)
        for name, value in message.values.items()
    }
    return Message(message.template, **values)
