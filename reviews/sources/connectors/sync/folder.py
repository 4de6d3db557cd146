"""Imports the exports in a watched folder that are new or have changed."""

import logging
import os
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from django.utils import timezone

from hotelplatform.common.cleaning import clean_name
from hotelplatform.intake.columns.options import Options
from hotelplatform.intake.files.unpack import is_table_name
from hotelplatform.intake.imports.controls import PAGE_FIELDS, reworded
from hotelplatform.intake.imports.importing import new_import, run_import
from hotelplatform.intake.models import Import
from mlcore.errors import UserError
from mlcore.messages import Message
from reviews.sources.connectors.models import MAX_URL, FolderFile, Source
from reviews.sources.connectors.sync.half_written import ending_of, undo_if_half_written
from reviews.sources.connectors.sync.turns import Overtaken, require_turn

logger = logging.getLogger(__name__)

# A file is read once it has stayed the same for this many seconds. A person waits less long.
QUIET_SECONDS, QUIET_SECONDS_ON_DEMAND = 60, 2


def exports_in(folder: Path) -> list[Path]:
    """List the tables in the folder and below it, but not hidden ones or links to elsewhere."""
    paths = []
    try:
        os.scandir(folder).close()
    except OSError as error:
        raise UserError(
            "Cannot read the folder {path}: {cause}.", path=str(folder), cause=error.strerror
        ) from None
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths += [Path(parent, name) for name in names if is_table_name(name)]
    return [path for path in paths if path.is_file() and not path.is_symlink()]


def sync_folder(source: Source, counts: Counter[str], *, on_demand: bool) -> None:
    """Read every file that is ready, oldest first. Then raise the error of a bad one, if any."""
    if source.placing == Source.Placing.ONE_HOTEL and not source.hotel:
        raise UserError("The hotel that this folder's files were for has been deleted.")
    folder = Path(source.url)
    paths = {_name(path, folder): path for path in exports_in(folder)}
    known = {file.path: file for file in source.files.select_related("unfinished_import")}
    source.files.filter(pk__in=[known[name].pk for name in known.keys() - paths.keys()]).delete()
    stamps = {name: _stamp(path) for name, path in paths.items()}
    changed = [
        name
        for name in sorted(paths, key=lambda name: (stamps[name], name))
        if name not in known or known[name].stamp != stamps[name] or known[name].unfinished_import
    ]
    if changed:
        time.sleep(QUIET_SECONDS_ON_DEMAND)  # A copy in progress may carry its original's time.
    for name in changed:
        age = time.time() - int(stamps[name].partition(" ")[0]) / 1e9
        if _stamp(paths[name]) == stamps[name] and (on_demand or not 0 <= age < QUIET_SECONDS):
            file = known.get(name) or FolderFile(
                organisation=source.organisation, source=source, path=name
            )
            _read(source, file, paths[name], stamps[name], counts)
    if bad := source.files.exclude(error="").order_by("path").first():
        raise UserError(
            "{cause} Correct or remove the file. If it needs a choice, import it once by hand.",
            cause=bad.error,
        )


def _read(source: Source, file: FolderFile, path: Path, stamp: str, counts: Counter[str]) -> None:
    if file.finished_import:
        with suppress(OSError), path.open("rb") as stream:  # The import reports such an error.
            undo_if_half_written(file, stream, _size_in(file.stamp))
    file_import, file.finished_import = file.unfinished_import, None
    if not (file_import and file.stamp == stamp and file_import.state == Import.State.IMPORTING):
        hotel = source.hotel.name if source.hotel else ""
        file_import = new_import(source.organisation, "reviews", file.path, hotel, Options())
    file.stamp, file.error, file.read_at = stamp, "", timezone.now()

    def note_progress(done: int, total: int) -> None:
        require_turn(source)
        if file.unfinished_import != file_import:
            file.unfinished_import = file_import
            file.save()

    try:
        with path.open("rb") as stream:
            counts.update(run_import(file_import, [(file.path, stream)], note_progress).counts)
        with path.open("rb") as stream:
            file.finished_import, file.ending = file_import, ending_of(stream, _size_in(stamp))
    except Overtaken:
        raise
    except UserError as error:
        file.error = reworded(error.message, PAGE_FIELDS)  # A sync takes no options.
    except Exception as error:
        logger.exception("Source %s could not import a file", source.pk)
        cause = getattr(error, "strerror", None) or type(error).__name__
        file.error = Message("Cannot read {name}. {cause}", name=file.path, cause=cause)
    require_turn(source)
    file.unfinished_import = None
    file.save()


def _name(path: Path, folder: Path) -> str:
    return clean_name(path.relative_to(folder).as_posix())[-MAX_URL:]


def _stamp(path: Path) -> str:
    try:
        status = path.stat()
    except OSError:  # It is gone, which reading it will report if it does not come back.
        return "0 0"
    return f"{status.st_mtime_ns:020} {status.st_size}"


def _size_in(stamp: str) -> int:
    return int(stamp.partition(" ")[2])
