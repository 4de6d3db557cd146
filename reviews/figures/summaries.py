"""Summarises scored reviews: as a whole, by month, by a column such as language, and by aspect."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from mlcore.sentiment.results import POLARITIES, SPECIFIC_ASPECTS
from mlcore.statistics.intervals import Estimate, Share, bounded_mean
from reviews.figures.scored_reviews import ScoredReview, scored
from reviews.results.filters import Period
from reviews.results.tags import aspect_tag, topic_in, topic_tag

TOP_RATING = 5


@dataclass(frozen=True)
class Summary:
    reviews: int
    pending: int
    failed: int
    positive: Share  # Of the scored reviews.
    lukewarm: int  # Of the positive ones.
    complaining: Share  # Those with more complaints than praise.
    urgent: int
    rated: int
    rating: Estimate | None  # The mean, out of 5.
    month: dt.date | None = None

    @property
    def scored(self) -> int:
        return self.positive.count

    @property
    def negative(self) -> int:
        return self.positive.count - self.positive.hits

    @property
    def mean_rating(self) -> float | None:
        return self.rating.value if self.rating else None

    @property
    def period(self) -> Period:
        return Period.of_months(self.month) if self.month else Period()


@dataclass(frozen=True)
class Mentions:
    """Mentions count the reviews that praise an aspect or a topic, and those that complain."""

    name: str
    praise: Share
    complaints: Share
    topics: list["Mentions"]


def summarise(reviews: Sequence[ScoredReview], month: dt.date | None = None) -> Summary:
    read, stars = scored(reviews), [review.stars for review in reviews if review.stars is not None]
    return Summary(
        reviews=len(reviews),
        pending=sum(review.is_pending for review in reviews),
        failed=sum(1 for review in reviews if review.error and review.positive is None),
        positive=Share(sum(1 for review in read if review.positive), len(read)),
        lukewarm=sum(review.is_lukewarm for review in read),
        complaining=Share(sum(review.complains for review in read), len(read)),
        urgent=sum(review.is_urgent for review in read),
        rated=len(stars),
        rating=bounded_mean(stars, TOP_RATING) if stars else None,
        month=month,
    )


def by_month(reviews: Sequence[ScoredReview]) -> list[Summary]:
    """Summarise each month that has a review, in order."""
    months = defaultdict(list)
    for review in reviews:
        if review.date:
            months[review.date.replace(day=1)].append(review)
    return [summarise(months[month], month) for month in sorted(months)]


def by_split(reviews: Sequence[ScoredReview], split: str, most: int) -> list[tuple[str, Summary]]:
    """Summarise the commonest values of a column. Return nothing if no review states one."""
    groups = defaultdict(list)
    for review in reviews:
        groups[getattr(review, split)].append(review)
    values = sorted(groups, key=lambda value: (-len(groups[value]), value))[:most]
    return [(value, summarise(groups[value])) for value in values if any(groups)]


def by_aspect(reviews: Sequence[ScoredReview]) -> list[Mentions]:
    """Count the mentions of every aspect and of its topics, the most complained of first."""
    read = scored(reviews)
    counts = Counter("".join(review.tags for review in read).split("|"))
    topics = sorted(set(filter(None, map(topic_in, counts))))

    def ranked(unsorted: list[Mentions]) -> list[Mentions]:
        return sorted(unsorted, key=lambda item: (-item.complaints.hits, -item.praise.hits))

    def mentions(aspect: str, topic: str = "") -> Mentions:
        tags = [
            topic_tag(side, aspect, topic) if topic else aspect_tag(side, aspect)
            for side in POLARITIES
        ]
        praise, complaints = (Share(counts[tag], len(read)) for tag in tags)
        within = [
            mentions(aspect, name) for parent, name in topics if parent == aspect and not topic
        ]
        return Mentions(topic or aspect, praise, complaints, ranked(within))

    return ranked([mentions(aspect) for aspect in SPECIFIC_ASPECTS])
