"""Sets an offer's own price and demand beside what its market's model expects of such an offer."""

from dataclasses import astuple, dataclass

from listings.models import Listing, Prediction
from mlcore.offers.forecast import Range, RatingClass
from mlcore.offers.occupancy import NIGHTS_IN_A_YEAR, earnings, nights_per_year

VAGUE_RATIO = 50  # A range of demand that is wider than from 1 to this is nothing to plan by.


@dataclass(frozen=True)
class ActualDemand:
    """Holds the reviews of the last 12 months, and the bookings that they imply."""

    reviews: float
    nights: float
    occupancy: float
    revenue: float | None


@dataclass(frozen=True)
class ExpectedDemand:
    reviews: Range
    nights: Range
    occupancy: Range
    revenue: Range | None


@dataclass(frozen=True)
class Outlook:
    market_price: Range | None
    price_position: str | None  # "below", "within" or "above" that range.
    revenue_price: float | None  # The offer's own price or, if it has none, the market's.
    actual: ActualDemand | None
    expected: ExpectedDemand | None
    rating_classes: list[RatingClass] | None

    @property
    def useful_expected(self) -> ExpectedDemand | None:
        if self.expected:
            reviews = self.expected.reviews
            if reviews.high <= VAGUE_RATIO * max(reviews.low, 1):
                return self.expected
        return None


def outlook_of(listing: Listing, prediction: Prediction | None) -> Outlook:
    stored = prediction or Prediction()
    market_price = Range(**stored.price) if stored.price else None
    position = market_price.position(listing.price) if market_price and listing.price else None
    price = listing.price or (market_price.typical if market_price else None)
    assumptions, actual, expected = listing.market.assumptions, None, None
    if (count := listing.reviews_last_year) is not None:
        nights = nights_per_year(count, listing.minimum_nights, assumptions)
        actual = ActualDemand(count, nights, nights / NIGHTS_IN_A_YEAR, price and nights * price)
    if stored.reviews_per_year:
        reviews = Range(**stored.reviews_per_year)
        earned = earnings(reviews, price, listing.minimum_nights, assumptions)
        occupancy = Range(*(booked / NIGHTS_IN_A_YEAR for booked in astuple(earned.nights)))
        expected = ExpectedDemand(reviews, earned.nights, occupancy, earned.revenue)
    classes = stored.rating_classes and [RatingClass(**row) for row in stored.rating_classes]
    return Outlook(market_price, position, price, actual, expected, classes)
