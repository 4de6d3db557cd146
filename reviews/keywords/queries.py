"""Finds and counts the reviews that mention an organisation's own topics."""

from collections import Counter
from collections.abc import Collection

from django.db.models import Count

from hotelplatform.accounts.models import Organisation, in_hotels
from reviews.indexes.candidates import list_sizes
from reviews.indexes.lists import topic_list
from reviews.indexes.reading import ListedReviews, entries_on
from reviews.models import KeywordTopic, ListEntry


def mention_counts(
    organisation: Organisation, hotel_ids: Collection[int] | None = None
) -> Counter[int]:
    """Count each topic's reviews by its id."""
    topics = KeywordTopic.objects.of(organisation).values_list("pk", flat=True)
    lists = {topic_list(pk): pk for pk in topics}
    if hotel_ids is None:
        counts = list_sizes(organisation, lists)
    else:
        entries = ListEntry.objects.of(organisation).filter(in_hotels(hotel_ids), list__in=lists)
        counts = Counter(dict(entries.values_list("list").annotate(count=Count("*"))))
    return Counter({lists[name]: count for name, count in counts.items()})


def reviews_mentioning(
    topic: KeywordTopic, hotel_ids: Collection[int] | None = None
) -> ListedReviews:
    organisation, name = topic.organisation, topic_list(topic.pk)
    size = list_sizes(organisation, [name])[name] if hotel_ids is None else None
    return ListedReviews(organisation, entries_on(organisation, name, in_hotels(hotel_ids)), size)
