"""The tables of markets, their listings and their predictions.

An own offer is a listing that is tied to one of the organisation's hotels.
"""

from dataclasses import fields
from typing import Any, ClassVar

from django.db import models

from hotelplatform.accounts.models import HotelAccess, Organisation, Owned, OwnedQuerySet
from hotelplatform.common.message_fields import MessagesField
from hotelplatform.hotels.models import Hotel
from hotelplatform.intake.models import Imported
from hotelplatform.registry.models import ModelVersion
from listings.limits import MAX_LABEL
from mlcore.graph.offer import Offer
from mlcore.graph.outcome import Outcome
from mlcore.offers.labels import Labelling
from mlcore.offers.occupancy import Assumptions

OFFER_FIELDS = tuple(field.name for field in fields(Offer))
OUTCOME_FIELDS = tuple(field.name for field in fields(Outcome))
SIGHTED_FIELDS = (
    *("external_id", "host_id", "name", "neighbourhood", "property_type", "room_type"),
    *("latitude", "longitude", "accommodates", "bedrooms", "price", "amenities"),
    "reviews_last_year",
)


class Market(Owned):
    """A market is a place, whose listings are known from dated snapshots."""

    name = models.CharField(max_length=MAX_LABEL)
    snapshot_date = models.DateField(null=True)  # Of the latest one.
    reviews_by_month = models.JSONField(default=dict)  # Caches its reviews' counts, by YYYY-MM.
    # These two apply from the next training on. Each model card holds those that it used.
    high_rating = models.FloatField(default=Labelling.high_rating)
    min_reviews = models.PositiveIntegerField(default=Labelling.min_reviews)
    # These three turn reviews into booked nights.
    review_rate = models.FloatField(default=Assumptions.review_rate)
    nights_per_stay = models.FloatField(default=Assumptions.nights_per_stay)
    max_occupancy = models.FloatField(default=Assumptions.max_occupancy)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organisation", "name"], name="market_name")]

    @property
    def snapshot(self) -> "models.QuerySet[Listing]":
        """Return the latest snapshot's listings. Entered offers, maybe only plans, are left out."""
        return self.listings.filter(is_entered=False, is_listed=True)

    @property
    def assumptions(self) -> Assumptions:
        return Assumptions(self.review_rate, self.nights_per_stay, self.max_occupancy)


class MarketSummary(Owned):
    """Caches what pages need of all of a market's listings. prediction/summaries.py fills it."""

    market = models.OneToOneField(Market, models.CASCADE)
    stamp = models.CharField(max_length=32)  # A hash of what the figures depend on.
    figures = models.JSONField()
    points = models.JSONField()  # A sample of the listings, for the charts.


class Boundaries(Owned):
    """Holds the outlines of a market's districts, simplified for its map."""

    market = models.OneToOneField(Market, models.CASCADE)
    geojson = models.JSONField()


def release_or_delete(collector: Any, field: Any, listings: Any, using: str) -> None:
    """When a hotel is deleted, release its claimed listings and delete its entered ones."""
    models.CASCADE(collector, field, listings.filter(is_entered=True), using)
    models.SET_NULL(collector, field, listings.filter(is_entered=False), using)


class PresentListings(models.Manager["Listing"]):
    """Leaves out the listings that have left their market, unless they are one's own."""

    def get_queryset(self) -> "OwnedQuerySet[Listing]":
        listings: OwnedQuerySet[Listing] = OwnedQuerySet(self.model, using=self._db)
        return listings.filter(models.Q(is_listed=True) | models.Q(hotel__isnull=False))

    def of(self, organisation: Organisation) -> "OwnedQuerySet[Listing]":
        return self.get_queryset().of(organisation)

    def visible_to(self, viewer: HotelAccess) -> "OwnedQuerySet[Listing]":
        return self.get_queryset().visible_to(viewer)


class Listing(Imported):
    """Holds the latest that is known of a listing. Its past is in `Sighting`."""

    market = models.ForeignKey(Market, models.CASCADE, related_name="listings", db_index=False)
    hotel = models.ForeignKey(Hotel, release_or_delete, null=True)  # Set on one's own offers.
    is_entered = models.BooleanField(default=False)  # By form or API, not from the market's file.
    is_listed = models.BooleanField(default=True)  # False once a later snapshot lacks it.

    external_id = models.CharField(max_length=MAX_LABEL)
    host_id = models.CharField(max_length=MAX_LABEL, blank=True)
    name = models.TextField(blank=True)
    description = models.TextField(blank=True)
    neighbourhood = models.CharField(max_length=MAX_LABEL, blank=True)
    property_type = models.CharField(max_length=MAX_LABEL, blank=True)
    room_type = models.CharField(max_length=MAX_LABEL, blank=True)
    latitude = models.FloatField(null=True)
    longitude = models.FloatField(null=True)
    accommodates = models.FloatField(null=True)
    bathrooms = models.FloatField(null=True)
    bedrooms = models.FloatField(null=True)
    beds = models.FloatField(null=True)
    price = models.FloatField(null=True)  # A night, in the market's currency.
    minimum_nights = models.FloatField(null=True)
    maximum_nights = models.FloatField(null=True)
    host_listings = models.FloatField(null=True)
    instant_bookable = models.BooleanField(null=True)
    amenities = models.JSONField(default=list)

    review_count = models.FloatField(null=True)
    reviews_last_year = models.FloatField(null=True)
    last_review = models.DateField(null=True)
    scraped_on = models.DateField(null=True)
    rating = models.FloatField(null=True)  # Out of 5.
    value_rating = models.FloatField(null=True)
    first_review = models.DateField(null=True)
    host_since = models.DateField(null=True)
    available_days = models.FloatField(null=True)
    host_listings_anywhere = models.FloatField(null=True)
    response_rate = models.FloatField(null=True)
    acceptance_rate = models.FloatField(null=True)
    superhost = models.BooleanField(null=True)

    objects: ClassVar[PresentListings] = PresentListings()
    with_delisted = OwnedQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["market", "external_id"], name="listing_identity")
        ]
        indexes = [
            models.Index(
                fields=["market", "latitude", "longitude", "room_type", "accommodates"],
                name="listings_by_place",
            ),
            models.Index(
                fields=["market"],
                condition=models.Q(is_entered=False, is_listed=True),
                name="snapshot_listings",
            ),
            models.Index(
                fields=["organisation", "market"],
                condition=models.Q(hotel__isnull=False),
                name="own_offers",
            ),
        ]

    def change(self, values: dict[str, Any]) -> None:
        is_leaving = values.get("is_listed") is False and not self.hotel_id
        if is_leaving or not values.keys().isdisjoint(OFFER_FIELDS):
            self.predictions.all().delete()
        super().change(values)

    @property
    def offer(self) -> Offer:
        return Offer(**{name: getattr(self, name) for name in OFFER_FIELDS})

    @property
    def outcome(self) -> Outcome:
        return Outcome(**{name: getattr(self, name) for name in OUTCOME_FIELDS})


class Snapshot(Imported):
    """A snapshot is a market as it was on one date."""

    market = models.ForeignKey(Market, models.CASCADE, related_name="snapshots", db_index=False)
    date = models.DateField()
    is_date_assumed = models.BooleanField(default=False)  # Its file had none: it is the import's.
    figures = models.JSONField(default=dict)  # A cache, which markets/figures.py fills.

    class Meta:
        indexes = [models.Index(fields=["market", "date"], name="snapshots_by_date")]


class Sighting(Imported):
    """Records that a listing was in a snapshot, with what that snapshot's files said of it."""

    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="sightings", db_index=False)
    external_id = models.CharField(max_length=MAX_LABEL)
    host_id = models.CharField(max_length=MAX_LABEL, blank=True)
    name = models.TextField(blank=True)
    neighbourhood = models.CharField(max_length=MAX_LABEL, blank=True)
    property_type = models.CharField(max_length=MAX_LABEL, blank=True)
    room_type = models.CharField(max_length=MAX_LABEL, blank=True)
    latitude = models.FloatField(null=True)
    longitude = models.FloatField(null=True)
    accommodates = models.FloatField(null=True)
    bedrooms = models.FloatField(null=True)
    price = models.FloatField(null=True)
    amenities = models.JSONField(default=list)
    reviews_last_year = models.FloatField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["snapshot", "external_id"], name="one_sighting")
        ]

    @property
    def offer(self) -> Offer:
        return Offer(
            **{name: getattr(self, name) for name in SIGHTED_FIELDS if name in OFFER_FIELDS}
        )


class MarketReview(Imported):
    """Holds a public review of any listing in a market. It is never one of a hotel's reviews."""

    market = models.ForeignKey(Market, models.CASCADE, related_name="reviews", db_index=False)
    listing = models.CharField(max_length=MAX_LABEL)  # Its id in the market's file.
    external_id = models.CharField(max_length=MAX_LABEL, blank=True)
    date = models.DateField()
    text = models.TextField(blank=True)
    wording = models.CharField(max_length=16, blank=True)  # A hash, as in a review's `Traits`.

    basis = models.CharField(max_length=16, blank=True)  # Names what read it. Blank until then.
    language = models.CharField(max_length=8, blank=True)  # Blank: no words of the guest's own.
    opinions = models.JSONField(default=list)  # This and the next two are as a score's.
    topics = models.JSONField(default=list)
    problems = models.JSONField(default=list)
    own_topics = models.JSONField(default=list)  # What the organisation's keywords found.
    keywords = models.CharField(max_length=16, blank=True)  # A hash of those keywords.

    class Meta:
        indexes = [
            models.Index(fields=["market", "listing", "date"], name="market_reviews_by_listing"),
            models.Index(
                fields=["market", "date", "basis", "language", "keywords"],
                name="market_reviews_by_date",
            ),
            models.Index(fields=["wording"], name="market_reviews_by_wording"),
        ]

    @staticmethod
    def unread_values() -> dict[str, Any]:
        findings: dict[str, Any] = {"opinions": [], "topics": [], "problems": [], "own_topics": []}
        return {"basis": "", "language": "", "keywords": "", **findings}

    def change(self, values: dict[str, Any]) -> None:
        super().change(values | self.unread_values() if "text" in values else values)


class Prediction(Owned):
    listing = models.ForeignKey(Listing, models.CASCADE, related_name="predictions", db_index=False)
    model_version = models.ForeignKey(ModelVersion, models.RESTRICT)
    visit = models.FloatField(null=True)  # None where the market cannot teach the task.
    rating = models.FloatField(null=True)
    price = models.JSONField(null=True)  # This and the next are low, typical and high.
    reviews_per_year = models.JSONField(null=True)
    rating_classes = models.JSONField(null=True)
    outside = MessagesField(default=list)  # Why the listing is far outside the market.
    hints = MessagesField(default=list)  # What was assumed about it.
    advice = MessagesField(null=True)  # Drivers and suggestions, for one's own offers.
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["listing", "model_version"], name="one_prediction")
        ]


class ComparableChoice(Owned):
    """Records that an operator added a listing to an offer's comparables, or took it out."""

    offer = models.ForeignKey(Listing, models.CASCADE, related_name="choices", db_index=False)
    other = models.ForeignKey(Listing, models.CASCADE, related_name="+")
    included = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["offer", "other"], name="one_choice")]


class Ontology(Owned):
    """Holds the amenity classes of an official ontology file that our vocabulary lacks."""

    classes = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organisation"], name="one_ontology")]
