"""Template filters for every page."""

from django.template import Library

register = Library()


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


@register.filter
def points(change: float) -> str:
    """A change in a probability, in percentage points."""
    return f"{100 * change:+.1f}".replace("-", "−") if round(100 * change, 1) else "0.0"


@register.filter
def words(name: str) -> str:
    return name.replace("_", " ")
