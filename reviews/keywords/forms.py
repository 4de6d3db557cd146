"""Defines the form that adds or changes one of an organisation's own topics."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from hotelplatform.common.cleaning import clean_name
from hotelplatform.web.pages import Form
from mlcore.sentiment.results import ASPECTS
from mlcore.sentiment.taxonomy import MATTERS, TOPICS
from mlcore.topics.keywords import is_keyword
from reviews.models import MAX_LABEL, KeywordTopic
from reviews.results.names import name_of

MAX_PHRASE = 100
OWN_MATTER = "own"  # The urgent matter is named after the topic.

_SEPARATOR = re.compile("[\r\n,;，；、،]")


class PhrasesField(forms.Field):
    """Takes phrases on lines of their own or between commas, and gives them as a list."""

    widget = forms.Textarea(attrs={"rows": 4})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        phrases = list(dict.fromkeys(filter(None, map(clean_name, _SEPARATOR.split(value or "")))))
        for phrase in phrases:
            if len(phrase) > MAX_PHRASE:
                text = _("A phrase can have %(limit)s characters. Put each on a line of its own.")
                raise forms.ValidationError(text % {"limit": MAX_PHRASE})
            if not is_keyword(phrase):
                text = _("“%(phrase)s” has no letter or digit, so it cannot be found.")
                raise forms.ValidationError(text % {"phrase": phrase})
        return phrases


class TopicForm(Form):
    name = forms.CharField(
        label=_("Name"),
        max_length=MAX_LABEL,
        help_text=_("To add keywords to a built-in topic, such as Breakfast, give its name."),
    )
    aspect = forms.ChoiceField(
        label=_("Listed under"),
        choices=lambda: [(aspect, name_of(aspect)) for aspect in ASPECTS],
        initial="facilities",
    )
    keywords = PhrasesField(
        label=_("Keywords"),
        help_text=_(
            "Write one word or phrase on each line, in any language. Capitals and accents make no "
            "difference, and an English singular finds its plural. Three dots stand for up to "
            "three words, as in “charge ... car”."
        ),
    )
    exceptions = PhrasesField(
        label=_("Exceptions"),
        required=False,
        help_text=_("A keyword does not count inside these phrases, such as “phone charger”."),
    )
    matter = forms.ChoiceField(
        label=_("Is a complaint about it urgent?"),
        required=False,
        choices=lambda: [
            ("", _("No")),
            (OWN_MATTER, _("Yes, under the topic’s name")),
            *((key, _("Yes, as: %(matter)s") % {"matter": name_of(key)}) for key in MATTERS),
        ],
        help_text=_("An urgent review goes to the inbox, and a recent one raises an alert."),
    )

    @classmethod
    def of(cls, topic: KeywordTopic | None, data: Any) -> "TopicForm":
        if topic is None:
            return cls(data)
        matter = topic.matter if topic.matter in ("", *MATTERS) else OWN_MATTER
        shown = {"name": name_of(topic.name), "stored_name": topic.name, "matter": matter}
        return cls(data, initial=vars(topic) | shown)

    def clean_name(self) -> str:
        """Return the key of a built-in topic or matter, so that pages do not list it twice."""
        name = clean_name(self.cleaned_data["name"])
        if name == self.initial.get("name"):
            return str(self.initial["stored_name"])
        for key in (*TOPICS, *MATTERS):
            if name.casefold() in (key, key.replace("_", " "), name_of(key).casefold()):
                return key
        return name

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if name := values.get("name"):
            values["aspect"] = TOPICS.get(name, values.get("aspect"))
            if values.get("matter") == OWN_MATTER:
                values["matter"] = name
        return values
