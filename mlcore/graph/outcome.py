import datetime as dt
from dataclasses import dataclass


@dataclass(frozen=True)
class Outcome:
    """Records how a listing has fared, which is what the models predict. Ratings are out of 5."""

    review_count: float | None = None
    reviews_last_year: float | None = None
    last_review: dt.date | None = None
    scraped_on: dt.date | None = None
    rating: float | None = None

    # Only the paper's experiment reads these.
    value_rating: float | None = None
    first_review: dt.date | None = None
    host_since: dt.date | None = None
    available_days: float | None = None
    host_listings_anywhere: float | None = None
    response_rate: float | None = None
    acceptance_rate: float | None = None
    superhost: bool | None = None

    @property
    def visited(self) -> bool | None:
        """Say whether it had a review in the last 12 months, or None if it has never had one."""
        if not self.review_count:
            return None
        if self.reviews_last_year is not None:
            return self.reviews_last_year >= 1
        days = self.days_since(self.last_review)
        return None if days is None else days <= 365

    def days_since(self, day: dt.date | None) -> int | None:
        return (self.scraped_on - day).days if day and self.scraped_on else None
