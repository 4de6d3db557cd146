"""What deleting an organisation asks of the other apps."""

from collections.abc import Callable
from pathlib import Path

from hotelplatform.accounts.models import Organisation
from hotelplatform.common.plugins import Plugins

# Each lists an app's folders that hold the organisation's data.
ORGANISATION_FOLDERS = Plugins[Callable[[Organisation], list[Path]]]()
