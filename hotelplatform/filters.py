"""Template filters for every page."""

from django.template import Library

register = Library()


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


@register.filter
def words(name: str) -> str:
    return name.replace("_", " ")
