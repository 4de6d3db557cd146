"""Takes what was deleted, a hotel or a guest's words, out of the record of past imports."""

from collections.abc import Collection
from functools import cache

from hotelplatform.hotels.names import name_key
from hotelplatform.hotels.queries import find_hotel
from hotelplatform.intake.imports.rejected import drop_rejected_rows
from hotelplatform.intake.models import Import
from reviews.identity import traits_of
from reviews.models import TEXT_FIELDS, Review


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


def forget_review(review: Review) -> None:
    """Drop the rejected rows that have the review's words, as one that was later mended has."""
    if not (wording := review.traits.wording):
        return

    def has_its_words(row: dict[str, str]) -> bool:
        is_same = traits_of({name: row.get(name, "") for name in TEXT_FIELDS}).wording == wording
        return is_same and find_hotel(review.organisation, row.get("hotel", "")) in (
            None,
            review.hotel,
        )

    imports = Import.objects.of(review.organisation).filter(kind="reviews")
    for file_import in imports.exclude(rejected_rows="").iterator():
        drop_rejected_rows(file_import, has_its_words)
