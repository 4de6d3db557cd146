"""Summarises scored reviews: as a whole, by month, by a column such as language, and by aspect."""

import datetime as dt
from dataclasses import dataclass

from mlcore.sentiment.results import POLARITIES, SPECIFIC_ASPECTS
from mlcore.statistics.intervals import Estimate, Share, bounded_mean
from reviews.figures.scored_reviews import ScoredReviews
from reviews.results.filters import Period
from reviews.results.tags import aspect_tag, topic_in, topic_tag

TOP_RATING = 5


@dataclass(frozen=True)
class Summary:
    reviews: int
    pending: int
    failed: int
    positive: Share  # Of the scored reviews.
    lukewarm: int  # The positive ones that complain of more than they praise.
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


def summarise(reviews: ScoredReviews, month: dt.date | None = None) -> Summary:
    stars, scored = reviews["stars"][reviews["rated"]], reviews.count("scored")
    return Summary(
        reviews=len(reviews),
        pending=reviews.count("pending"),
        failed=reviews.count("failed"),
        positive=Share(reviews.count("positive"), scored),
        lukewarm=reviews.count("lukewarm"),
        complaining=Share(reviews.count("complaining"), scored),
        urgent=reviews.count("urgent"),
        rated=len(stars),
        rating=bounded_mean(stars, TOP_RATING) if len(stars) else None,
        month=month,
    )


def by_month(reviews: ScoredReviews) -> list[Summary]:
    """Summarise each month that has a review, in order."""
    return [summarise(reviews.during(Period.of_months(month)), month) for month in reviews.months()]


def by_split(reviews: ScoredReviews, split: str, most: int) -> list[tuple[str, Summary]]:
    """Summarise the commonest values of a column. Return nothing if no review states one."""
    values = list(reviews.value_counts(split))
    return [
        (value, summarise(reviews.where(reviews[split] == reviews.values[split].index(value))))
        for value in values[:most]
        if any(values)
    ]


def by_aspect(reviews: ScoredReviews) -> list[Mentions]:
    """Count the mentions of every aspect and of its topics, the most complained of first."""
    read = reviews.marked("scored")
    counts = read.tag_counts()
    topics = sorted(set(filter(None, map(topic_in, counts))))

    def ranked(unsorted: list[Mentions]) -> list[Mentions]:
        return sorted(unsorted, key=lambda item: (-item.complaints.hits, -item.praise.hits))

    def mentions(aspect: str, topic: str = "") -> Mentions:
        tags = [
            topic_tag(side, aspect, topic) if topic else aspect_tag(side, aspect)
            for side in POLARITIES
        ]
        praise, complaints = (Share(counts.get(tag, 0), len(read)) for tag in tags)
        within = [
            mentions(aspect, name) for parent, name in topics if parent == aspect and not topic
        ]
        return Mentions(topic or aspect, praise, complaints, ranked(within))

    return ranked([mentions(aspect) for aspect in SPECIFIC_ASPECTS])
