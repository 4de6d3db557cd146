from django.db import models

from hotelplatform.accounts.models import Owned
from hotelplatform.hotels.models import Hotel
from hotelplatform.registry.models import ModelVersion
from mlcore.text.guest_words import guest_words

TEXT_FIELDS = ("title", "text", "liked", "disliked")
MAX_TEXT = 50_000
MAX_LABEL = 200


class Review(Owned):
    hotel = models.ForeignKey(Hotel, models.CASCADE)
    identity = models.CharField(max_length=32)  # See identity.py.
    external_id = models.CharField(max_length=MAX_LABEL, blank=True)
    source = models.CharField(max_length=MAX_LABEL, blank=True)
    title = models.TextField(blank=True)
    text = models.TextField(blank=True)
    liked = models.TextField(blank=True)
    disliked = models.TextField(blank=True)
    language = models.CharField(max_length=8, blank=True)  # Blank: no words of the guest's own.
    rating = models.FloatField(null=True)
    scale = models.PositiveSmallIntegerField(null=True)
    date = models.DateField(null=True)
    date_is_month = models.BooleanField(default=False)
    stay_date = models.DateField(null=True)
    stay_date_is_month = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["organisation", "identity"], name="review_identity")
        ]
        indexes = [models.Index(fields=["hotel", "date"], name="reviews_by_date")]

    @property
    def full_text(self) -> str:
        """All parts, a line each. An opinion's offsets count characters in this."""
        return "\n".join(part for name in TEXT_FIELDS if (part := getattr(self, name)))

    @property
    def words(self) -> str:
        """What the model reads: `full_text`, with all but the guest's own words blanked."""
        return "\n".join(
            guest_words(part, in_box=name in ("liked", "disliked"))
            for name in TEXT_FIELDS
            if (part := getattr(self, name))
        )


class Score(Owned):
    review = models.ForeignKey(Review, models.CASCADE, related_name="scores", db_index=False)
    model_version = models.ForeignKey(ModelVersion, models.RESTRICT)
    positive = models.FloatField()
    opinions = models.JSONField()  # Objects of aspect, polarity, start and end.
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["review", "model_version"], name="one_score")
        ]
