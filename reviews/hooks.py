"""Lets higher folders and apps take part in storing, showing, correcting and erasing reviews."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from hotelplatform.accounts.models import Member, Organisation
from hotelplatform.common.plugins import Plugins
from hotelplatform.hotels.models import Hotel


class ProblemLink(NamedTuple):
    problem: str
    label: str
    address: str
    style: str  # Its CSS classes.


# Each gives the links that pages show beside a hotel's problems.
PROBLEM_LINKS = Plugins[Callable[[Member, Hotel], list[ProblemLink]]]()
# Each gives the hotel's name for every listing id that it knows an owner of.
LISTING_OWNERS = Plugins[Callable[[Organisation], dict[str, str]]]()
# Each is given a file's ids, and pairs each that it knows with a synced review's `id_key`.
SYNCED_ID_KEYS = Plugins[Callable[[Collection[str]], list[tuple[str, str]]]]()
# Each deletes the copies of the organisation's reviews that it keeps on disk.
AFTER_ERASING = Plugins[Callable[[Organisation], None]]()
# Each is given the id of a review whose findings an editor has just corrected.
AFTER_CORRECTING = Plugins[Callable[[Organisation, int], None]]()
# Each is given the ids of reviews whose values, score, handling or reply have just changed.
AFTER_CHANGING = Plugins[Callable[[Organisation, Sequence[int]], None]]()
# Each is called once an organisation's own topics, or its active models, have changed.
AFTER_READING_CHANGES = Plugins[Callable[[Organisation], None]]()
