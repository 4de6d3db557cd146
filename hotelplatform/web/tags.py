"""Template tags for every page."""

from typing import Any

from django.template import Context, Library
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from hotelplatform.web.filters import percent
from mlcore.statistics.intervals import Share

register = Library()


@register.simple_tag(takes_context=True)
def guard(context: Context) -> str:
    """For a form that names no row. Another tab may switch organisation before it is sent."""
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}">'
        '<input type="hidden" name="organisation" value="{}">',
        context["csrf_token"],
        context["member"].organisation.slug,
    )


@register.simple_tag(takes_context=True)
def link(context: Context, name: str, *arguments: Any, also: str = "", query: str = "") -> str:
    """A menu link's attributes. It is current on its own page, and under the paths in `also`."""
    path, here = reverse(name, args=arguments), context["request"].path
    state = "page" if here == path else "true" if here.startswith(tuple(also.split())) else "false"
    return format_html('href="{}" aria-current="{}"', f"{path}?{query}" if query else path, state)


@register.simple_tag
def share(of: Share, address: str = "") -> str:
    """With its interval and count. `address` opens the reviews behind it."""
    if not of.interval:
        return "–"
    low, high = map(percent, of.interval)
    counts = _("%(hits)s of %(count)s") % {"hits": f"{of.hits:,}", "count": f"{of.count:,}"}
    return figure(percent(of.value), f"{low[:-1]}–{high}", counts, address)


def figure(value: str, interval: str, count: str, address: str = "") -> str:
    number = format_html('<a href="{}">{}</a>', address, value) if address else value
    return format_html(
        '<span class="figure"><b>{}</b> <small><span title="{}">{}</span> <span>{}</span></small>'
        "</span>",
        *(number, _("Confidence interval"), interval, count),
    )
