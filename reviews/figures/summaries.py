"""Counts facts: as a whole, by month, by split and by aspect."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from mlcore.sentiment.results import ASPECTS, POLARITIES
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
    """The reviews that praise an aspect or a topic, and those that complain of it."""

    name: str
    praise: Share
    complaints: Share
    topics: list["Mentions"]


def summarise(facts: Sequence[ScoredReview], month: dt.date | None = None) -> Summary:
    read, stars = scored(facts), [fact.stars for fact in facts if fact.stars is not None]
    return Summary(
        reviews=len(facts),
        pending=sum(fact.is_pending for fact in facts),
        failed=sum(1 for fact in facts if fact.error and fact.positive is None),
        positive=Share(sum(1 for fact in read if fact.positive), len(read)),
        lukewarm=sum(fact.is_lukewarm for fact in read),
        complaining=Share(sum(fact.complains for fact in read), len(read)),
        urgent=sum(fact.is_urgent for fact in read),
        rated=len(stars),
        rating=bounded_mean(stars, TOP_RATING) if stars else None,
        month=month,
    )


def by_month(facts: Sequence[ScoredReview]) -> list[Summary]:
    """Those that have a review, in order."""
    months = defaultdict(list)
    for fact in facts:
        if fact.date:
            months[fact.date.replace(day=1)].append(fact)
    return [summarise(months[month], month) for month in sorted(months)]


def by_split(facts: Sequence[ScoredReview], split: str, most: int) -> list[tuple[str, Summary]]:
    """Its commonest values. Nothing, if no review states one."""
    groups = defaultdict(list)
    for fact in facts:
        groups[getattr(fact, split)].append(fact)
    values = sorted(groups, key=lambda value: (-len(groups[value]), value))[:most]
    return [(value, summarise(groups[value])) for value in values if any(groups)]


def by_aspect(facts: Sequence[ScoredReview]) -> list[Mentions]:
    """All eight, the most complained of first; and so are their topics."""
    read = scored(facts)
    counts = Counter("".join(fact.tags for fact in read).split("|"))
    topics = sorted(set(filter(None, map(topic_in, counts))))

    def ranked(some: list[Mentions]) -> list[Mentions]:
        return sorted(some, key=lambda one: (-one.complaints.hits, -one.praise.hits))

    def mentions(aspect: str, topic: str = "") -> Mentions:
        tags = [topic_tag(s, aspect, topic) if topic else aspect_tag(s, aspect) for s in POLARITIES]
        praise, complaints = (Share(counts[tag], len(read)) for tag in tags)
        within = [mentions(aspect, name) for of, name in topics if of == aspect and not topic]
        return Mentions(topic or aspect, praise, complaints, ranked(within))

    return ranked([mentions(aspect) for aspect in ASPECTS])
