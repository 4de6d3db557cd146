"""The tables of reviews, their scores, and what operators and alerts record about them."""

from collections.abc import Iterable
from typing import Any, ClassVar

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from hotelplatform.accounts.models import Member, Organisation, Owned, OwnedQuerySet
from hotelplatform.common.message_fields import MessageField
from hotelplatform.hotels.models import Hotel
from hotelplatform.intake.models import Imported
from hotelplatform.registry.models import ModelVersion
from mlcore.sentiment.own.splits import wording
from mlcore.text.reading import BOXES, Reading, join_parts
from reviews.identity import Traits, bare_words, traits_of

TEXT_FIELDS = ("title", "text", *BOXES)
SCORED_FIELDS = (*TEXT_FIELDS, "is_translation")
MAX_TEXT = 50_000
MAX_LABEL = 200
MAX_URL = 2000
SEGMENT_BITS = 14  # Ids that differ only in so many last bits share a `SearchSegment`.

# The conditions of partial indexes. A query must repeat one as it is to use its index.
HAS_WORDS = models.Q(language__gt="") | models.Q(is_translation=True)
CAME_ANSWERED = models.Q(reply__gt="") | models.Q(replied_at__isnull=False)
CAME_UNANSWERED = models.Q(reply="", replied_at__isnull=True)
HAS_URGENT_TAG = models.Q(
    models.Func(
        "tags",  # SQLite would not match a function that has a bound value, such as LIKE.
        template="(replace(%(expressions)s, '|!', '') <> %(expressions)s)",
        output_field=models.BooleanField(),
    )
)


class LastingReviews(models.Manager.from_queryset(OwnedQuerySet)):  # type: ignore[misc]
    """Leaves out the reviews that expire, which may not be counted, exported or trained on."""

    def get_queryset(self) -> "OwnedQuerySet[Review]":
        reviews: OwnedQuerySet[Review] = super().get_queryset()
        return reviews.filter(expires_at=None)


class Review(Imported):
    hotel = models.ForeignKey(Hotel, models.CASCADE, db_index=False)  # Indexed with `date`.
    # Hashes of its id, if it has one, and of what it says, made in reviews/identity.py.
    identity = models.CharField(max_length=32, blank=True)
    fingerprint = models.BigIntegerField(default=0)
    external_id = models.CharField(max_length=MAX_LABEL, blank=True)
    id_is_row_number = models.BooleanField(default=False)  # Its file's ids ran 1, 2, 3.
    source = models.CharField(max_length=MAX_LABEL, blank=True)
    listing = models.CharField(max_length=MAX_LABEL, blank=True)  # Its id in a market's file.
    title = models.TextField(blank=True)
    text = models.TextField(blank=True)
    liked = models.TextField(blank=True)
    disliked = models.TextField(blank=True)
    is_translation = models.BooleanField(default=False)  # Machine translations go unscored.
    url = models.CharField(max_length=MAX_URL, blank=True)  # Its page, as `web_link` returns it.
    reply = models.TextField(blank=True)  # The hotel's answer, as its file or source gave it.
    replied_at = models.DateTimeField(null=True)
    trip_type = models.CharField(max_length=MAX_LABEL, blank=True)
    room_type = models.CharField(max_length=MAX_LABEL, blank=True)
    language = models.CharField(max_length=8, blank=True)  # Blank: no words of the guest's own.
    rating = models.FloatField(null=True)
    scale = models.PositiveSmallIntegerField(null=True)
    sub_ratings = models.JSONField(default=dict)  # By name, on the same scale.
    date = models.DateField(null=True)
    date_is_month = models.BooleanField(default=False)
    received_at = models.DateTimeField(null=True)  # The time on `date`, where the source has it.
    stay_date = models.DateField(null=True)
    stay_date_is_month = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    queued_at = models.DateTimeField(default=timezone.now)  # When its words were last stored.
    error = MessageField(blank=True)  # Why it is set aside, unscored.
    expires_at = models.DateTimeField(null=True)  # Set if its source lets it be kept only so long.

    objects: ClassVar[LastingReviews] = LastingReviews()
    with_expiring = OwnedQuerySet.as_manager()  # For storing, scoring, alerts and answering.

    class Meta:
        indexes = [
            models.Index(fields=["identity"], name="reviews_by_identity"),
            models.Index(fields=["fingerprint"], name="reviews_by_fingerprint"),
            models.Index(fields=["hotel", "date", "expires_at"], name="reviews_by_date"),
            models.Index(
                fields=["hotel", "date", "source", "expires_at"],
                condition=HAS_WORDS & CAME_UNANSWERED,
                name="reviews_unanswered",
            ),
            models.Index(
                fields=["hotel", "date"], condition=CAME_ANSWERED, name="reviews_answered"
            ),
            models.Index(fields=["hotel"], condition=models.Q(source=""), name="reviews_unsourced"),
            models.Index(
                fields=["organisation"], condition=models.Q(error__gt=""), name="reviews_set_aside"
            ),
            models.Index(
                fields=["external_id"],
                condition=models.Q(external_id__gt=""),
                name="reviews_by_external_id",
            ),
            models.Index(fields=["listing"], condition=~models.Q(listing=""), name="by_listing"),
            models.Index(
                fields=["expires_at"],
                condition=models.Q(expires_at__isnull=False),
                name="reviews_by_expiry",
            ),
        ]

    def change(self, values: dict[str, Any]) -> None:
        before, is_reworded = self.full_text, not values.keys().isdisjoint(SCORED_FIELDS)
        traits = traits_of(vars(self) | values)
        values = values | {
            "identity": traits.identity(self.hotel_id),
            "fingerprint": traits.fingerprint(self.hotel_id),
        }
        super().change(values | ({"queued_at": timezone.now(), "error": ""} if is_reworded else {}))
        if is_reworded:
            self.scores.all().delete()
            SearchSegment.forget(self.organisation_id, [self.pk])
            judged, now = (wording(bare_words(text)) for text in (before, self.full_text))
            if judged not in now:  # The operator judged other words.
                Handling.objects.filter(review=self).update(label="", is_false_alarm=False)

    @property
    def traits(self) -> Traits:
        return traits_of(vars(self))

    @property
    def full_text(self) -> str:
        return join_parts({name: getattr(self, name) for name in TEXT_FIELDS})

    @property
    def reading(self) -> Reading:
        return Reading.of({name: getattr(self, name) for name in TEXT_FIELDS})


class Score(Owned):
    review = models.ForeignKey(Review, models.CASCADE, related_name="scores", db_index=False)
    model_version = models.ForeignKey(ModelVersion, models.RESTRICT)
    # The log-odds of being positive, before the prior, which is applied on reading.
    log_odds = models.FloatField()
    opinions = models.JSONField()  # Objects of aspect, polarity, start and end.
    topics = models.JSONField(default=list)
    problems = models.JSONField(default=list)  # Objects of problem, start, end and confidence.
    urgent = models.JSONField(default=list)
    # The lists of `topics` and `urgent` that the organisation's keywords found.
    keyword_findings = models.JSONField(default=dict)
    tags = models.TextField(default="")  # A short form of results/findings.py, for counting.
    # A hash of the bundled model. If that changes, the score is stale.
    basis = models.CharField(max_length=16, default="")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["review", "model_version"], name="one_score")
        ]
        indexes = [models.Index(fields=["review"], condition=HAS_URGENT_TAG, name="urgent_scores")]


class Handling(Owned):
    """Records what operators have done about a review. It outlasts every score."""

    class State(models.TextChoices):
        NEW = "new", _("New")
        IN_PROGRESS = "in_progress", _("In progress")
        DONE = "done", _("Done")

    review = models.OneToOneField(Review, models.CASCADE)
    state = models.CharField(max_length=12, choices=State, default=State.NEW)
    assignee = models.ForeignKey(Member, models.SET_NULL, null=True)
    note = models.TextField(blank=True)
    label = models.CharField(max_length=8, blank=True)  # It overrules the model's.
    is_false_alarm = models.BooleanField(default=False)  # It overrules the urgent flags.
    corrections = models.JSONField(default=list)  # Findings that were added or removed.


class Reply(Owned):
    """Records a reply that a person sent from here, or said they gave. It outlasts every import."""

    class State(models.TextChoices):
        SENDING = "sending", _("Being sent")
        PENDING = "pending", _("Pending")  # The site has it, and may still refuse it.
        PUBLISHED = "published", _("Published")
        REJECTED = "rejected", pgettext_lazy("state of a reply", "Rejected")
        RECORDED = "recorded", _("Marked as answered")

    review = models.OneToOneField(Review, models.CASCADE, related_name="own_reply")
    state = models.CharField(max_length=10, choices=State)
    text = models.TextField(blank=True)
    rejected_text = models.TextField(blank=True)  # What the site last took and then rejected.
    author = models.ForeignKey(Member, models.SET_NULL, null=True)
    created_at = models.DateTimeField(default=timezone.now)  # When it was last sent or recorded.
    replied_at = models.DateTimeField(null=True)  # When the guest was answered, if that is known.
    reason = MessageField(blank=True)  # Why it is rejected, or why it is still being sent.
    due_at = models.DateTimeField(null=True)  # When the network queue next posts or checks it.
    posted_at = models.DateTimeField(null=True)  # When the last post began, whatever came of it.

    class Meta:
        indexes = [
            models.Index(
                fields=["due_at"], condition=models.Q(due_at__isnull=False), name="replies_due"
            )
        ]


class KeywordTopic(Owned):
    """Holds one of an organisation's own topics, which is found by its keywords."""

    name = models.CharField(max_length=MAX_LABEL)
    aspect = models.CharField(max_length=20)
    keywords = models.JSONField(default=list)
    exceptions = models.JSONField(default=list, blank=True)  # No keyword counts inside these.
    # If it is set, a complaint about the topic is an urgent matter of this name.
    matter = models.CharField(max_length=MAX_LABEL, blank=True)


class Erased(Owned):
    """Records that a review was deleted permanently, so that no file or partner brings it back."""

    hotel = models.ForeignKey(Hotel, models.CASCADE)
    listing = models.CharField(max_length=MAX_LABEL, blank=True)
    identity = models.CharField(max_length=32, blank=True)
    fingerprint = models.BigIntegerField(null=True)
    marks = models.JSONField(null=True)  # Its `Traits`.
    # 0.4.0 kept only `identity`, a hash made with the hotel that had this id.
    first_hotel = models.BigIntegerField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["identity"], name="erased_by_identity"),
            models.Index(fields=["fingerprint"], name="erased_by_fingerprint"),
        ]

    @property
    def traits(self) -> Traits | None:
        return self.marks and Traits(*self.marks)._replace(details=tuple(self.marks[-1]))

    def move_to(self, hotel: Hotel) -> None:
        self.hotel = hotel
        if traits := self.traits:
            self.identity = traits.identity(hotel.pk)
            self.fingerprint = traits.fingerprint(hotel.pk)
        self.save()


class Alert(Owned):
    class Kind(models.TextChoices):
        URGENT = "urgent"
        DROP = "drop"
        PROBLEM = "problem"

    kind = models.CharField(max_length=10, choices=Kind)
    hotel = models.ForeignKey(Hotel, models.CASCADE)
    review = models.OneToOneField(Review, models.CASCADE, null=True)  # The urgent one.
    details = models.JSONField()  # The urgent `matters`, or the drop's periods and figures.
    created_at = models.DateTimeField(auto_now_add=True)
    mail_due_at = models.DateTimeField(null=True, db_index=True)
    mailed_at = models.DateTimeField(null=True)


class HotelSummary(Owned):
    """Caches a hotel's headline, and its reviews as arrays. figures/hotel_summaries.py fills it."""

    hotel = models.OneToOneField(Hotel, models.CASCADE, related_name="summary")
    revision = models.BigIntegerField()  # The hotel's revision when its reviews were read.
    key = models.CharField(max_length=16)  # A hash of the format and the active models.
    next_day = models.IntegerField()  # Its first review in the future, which will move its months.
    figures = models.BinaryField()
    reviews = models.BinaryField()


class TotalsBlock(Owned):
    """Stands for the running totals of one range of hotel ids. figures/totals/ fills it."""

    number = models.BigIntegerField()
    key = models.CharField(max_length=16)  # That of the summaries from which it was made.
    revisions = models.BinaryField()  # Each of its hotels' id and revision.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organisation", "number"], name="one_block")]


class RunningTotal(models.Model):
    """Adds up a block's reviews to the end of a month. It serves until the next that has any."""

    block = models.ForeignKey(TotalsBlock, models.CASCADE, related_name="totals", db_index=False)
    first_day = models.IntegerField()
    last_day = models.IntegerField()
    by_hotel = models.BinaryField()
    by_group = models.BinaryField()
    entries = models.BinaryField()  # What each of the month's reviews adds.

    class Meta:
        indexes = [models.Index(fields=["block", "last_day", "first_day"], name="totals_by_day")]


class ReplyCache(Owned):
    """Caches what a hotel's recent response rates are counted from. replies/tallies.py fills it."""

    hotel = models.OneToOneField(Hotel, models.CASCADE)
    revision = models.BigIntegerField()  # The hotel's revision when its reviews were read.
    time_zone = models.CharField(max_length=64)  # Some waits are counted in its days.
    sources = models.JSONField()  # Pairs of a source and its number of rows.
    rows = models.BinaryField()


class ListEntry(Owned):
    """Says that a review is on a list, such as the inbox. Only indexes/lists.py writes it."""

    organisation = models.ForeignKey(Organisation, models.CASCADE, db_index=False)
    list = models.CharField(max_length=30)
    review = models.ForeignKey(Review, models.CASCADE, related_name="+")
    hotel = models.ForeignKey(Hotel, models.CASCADE, db_index=False, related_name="+")
    date = models.DateField()
    # It is set if the review is listed only for being assigned, so the entry goes with the member.
    assignee = models.ForeignKey(
        Member, models.CASCADE, null=True, db_index=False, related_name="+"
    )

    class Meta:
        indexes = [
            models.Index(
                fields=["organisation", "list", "date", "review", "hotel"], name="entries_by_date"
            ),
            models.Index(
                fields=["hotel", "organisation", "list", "date", "review"], name="entries_by_hotel"
            ),
            models.Index(
                fields=["assignee"],
                condition=models.Q(assignee__isnull=False),
                name="entries_by_assignee",
            ),
        ]


class SearchSegment(Owned):
    """Stands for the search index of one range of review ids. indexes/segments.py builds it."""

    number = models.IntegerField()
    has_words = models.BooleanField(default=False)
    revision = models.IntegerField(default=0)  # It rises to stop a build that read older texts.
    has_facets = models.BooleanField(default=False)
    changed = models.BinaryField(default=b"")  # A bitmap of the reviews whose facets are outdated.
    changed_at = models.DateTimeField(null=True)
    changes = models.IntegerField(default=0)  # It rises to stop a build that read older facets.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["number", "organisation"], name="one_search_segment")
        ]

    @classmethod
    def forget(cls, organisation_id: int, review_ids: Iterable[int]) -> None:
        """Empty the segments of reviews that are reworded or deleted. Call it under the lock."""
        numbers = {pk >> SEGMENT_BITS for pk in review_ids}
        segments = cls.objects.filter(organisation=organisation_id, number__in=numbers)
        if segments.update(
            has_words=False,
            has_facets=False,
            revision=models.F("revision") + 1,
            changed_at=timezone.now(),
            changes=models.F("changes") + 1,
        ):
            SearchShard.objects.filter(segment__in=segments).delete()

    @classmethod
    def forget_facets(cls, organisation_id: int) -> None:
        """Have all of an organisation's facets indexed again. Call it under the lock."""
        segments = cls.objects.filter(organisation=organisation_id)
        segments.update(has_facets=False, changes=models.F("changes") + 1)


class SearchShard(models.Model):
    segment = models.ForeignKey(SearchSegment, models.CASCADE, db_index=False)
    number = models.IntegerField()  # Those of facets are negative, and those of words are not.
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["segment", "number"], name="one_shard")]
