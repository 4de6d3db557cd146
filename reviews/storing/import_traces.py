"""Takes a deleted hotel's name and its guests' words out of the record of an import."""

from collections.abc import Collection
from functools import cache

from hotelplatform.hotels.names import name_key
from hotelplatform.hotels.queries import find_hotel
from hotelplatform.intake.imports.rejected import drop_rejected_rows
from hotelplatform.intake.models import Import


def forget_hotel(file_import: Import, keys: Collection[str], *, was_filled: bool = False) -> None:
    """Forget the hotels with these name keys. `was_filled` says that the import gave them
    reviews, so that rejected rows with no hotel may be theirs too.

    An import that can still go on needs its target, and does this itself when it ends.
    """
    is_target = bool(file_import.target) and name_key(file_import.target) in keys

    @cache
    def is_theirs(hotel: str) -> bool:
        if hotel and name_key(hotel) in keys:
            return True
        # A file of 0.4.0 has the hotel as the row gave it, if it did, and not where it went.
        if is_target:
            return not (hotel and find_hotel(file_import.organisation, hotel))
        return not hotel and was_filled

    drop_rejected_rows(file_import, lambda row: is_theirs(row.get("hotel", "")))
    if is_target and file_import.state not in (Import.State.PREVIEW, Import.State.IMPORTING):
        file_import.notes = [note for note in file_import.notes if file_import.target not in note]
        file_import.target = ""
        file_import.save(update_fields=["notes", "target"])
