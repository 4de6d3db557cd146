"""Rewords a message's advice, which names the commands' options, for the page and for the API."""

import re

from django.utils.translation import gettext

from hotelplatform.web.filters import translated

# A translation keeps the options, and has its own word for HEADER.
_OPTION = re.compile(
    r"--column (?P<field>[a-z_.]+)=(?:HEADER|列名)"
    r"|(?P<its>its )?--(?P<option>scale|encoding|hotel|date-order)\b"
    r"(?P<values> day-first \S+ month-first)?"
)


def field_label(field: str) -> str:
    return translated(field.replace("sub_ratings.", "rating of ").replace("_", " ").capitalize())


def for_page(message: str) -> str:
    """Translates the message, and names the preview's fields in place of options."""

    def control(match: re.Match[str]) -> str:
        if match["field"]:
            return gettext("the “%(name)s” menu") % {"name": field_label(match["field"])}
        labels = {
            "scale": gettext("Scale"),
            "encoding": gettext("Encoding"),
            "hotel": gettext("Hotel"),
            "date-order": gettext("Date order"),
        }
        field = gettext("the “%(name)s” field") % {"name": labels[match["option"]]}
        return f"its {match['option']} in {field}" if match["its"] else field

    return _OPTION.sub(control, translated(message))


def for_api(message: str) -> str:
    def parameter(match: re.Match[str]) -> str:
        if match["field"]:
            return f"`column` set to {match['field']}=HEADER"
        name = "target" if match["option"] == "hotel" else match["option"].replace("-", "_")
        return f"{match['its'] or ''}`{name}`" + (
            f" set to{match['values']}" if match["values"] else ""
        )

    return _OPTION.sub(parameter, message)
