"""Lets higher apps answer the questions that checking an API key raises."""

from collections.abc import Callable, Iterable

from hotelplatform.accounts.models import Organisation
from hotelplatform.common.plugins import Plugins

# Each says which of some listing ids a hotel outside the given ones has claimed.
CLAIMED_ELSEWHERE = Plugins[Callable[[Organisation, list[int], Iterable[str]], set[str]]]()
