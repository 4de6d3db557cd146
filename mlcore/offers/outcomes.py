"""What happened to a listing, and the two labels that follow from it."""

import datetime as dt
from dataclasses import dataclass

HIGH_RATING = 4.8
REVIEWS_FOR_A_RATING = 3


@dataclass(frozen=True)
class Outcome:
    review_count: float | None = None
    reviews_last_year: float | None = None
    last_review: dt.date | None = None
    scraped_on: dt.date | None = None
    rating: float | None = None

    def labels(self) -> dict[str, bool | None]:
        """Per task, the label; None where the listing says nothing on it."""
        return {"visit": self._visited(), "rating": self._highly_rated()}

    def _visited(self) -> bool | None:
        if not self.review_count:
            return None
        if self.reviews_last_year is not None:
            return self.reviews_last_year >= 1
        if self.last_review and self.scraped_on:
            return (self.scraped_on - self.last_review).days <= 365
        return None

    def _highly_rated(self) -> bool | None:
        if self.rating is None or (self.review_count or 0) < REVIEWS_FOR_A_RATING:
            return None
        return self.rating >= HIGH_RATING
