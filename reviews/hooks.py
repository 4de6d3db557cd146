"""Lets higher folders and apps take part in storing, correcting and erasing reviews."""

from collections.abc import Callable

from hotelplatform.accounts.models import Organisation
from hotelplatform.common.plugins import Plugins

# Each gives the hotel's name for every listing id that it knows an owner of.
LISTING_OWNERS = Plugins[Callable[[Organisation], dict[str, str]]]()
# Each deletes the copies of the organisation's reviews that it keeps on disk.
AFTER_ERASING = Plugins[Callable[[Organisation], None]]()
# Each is given the id of a review whose findings an editor has just corrected.
AFTER_CORRECTING = Plugins[Callable[[Organisation, int], None]]()
