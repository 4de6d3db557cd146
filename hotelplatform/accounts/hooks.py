"""Lets other apps say what deleting an organisation must remove, and in which order."""

from collections.abc import Callable
from pathlib import Path

from django.db.models import Model

from hotelplatform.accounts.models import ApiKey, Member, Organisation
from hotelplatform.common.plugins import Plugins

# Each lists an app's folders that hold the organisation's data.
ORGANISATION_FOLDERS = Plugins[Callable[[Organisation], list[Path]]]()
# Rows of these models could cause more rows to be added, so they go first.
DELETED_FIRST: list[type[Model]] = [ApiKey]
# Rows of these go with the organisation itself, so that an interrupted deletion can be repeated.
DELETED_LAST: list[type[Model]] = [Member]
