from django_filters import CharFilter

from reviews.results.filtersets import PeriodFilters, SearchFilters
from reviews.results.queries import reviews_with_scores
from reviews.results.serializers import FilterQuery
from tests.figures import add


def test_one_declaration_gives_a_filter_to_pages_and_the_api(org):
    class Filters(SearchFilters):
        title = CharFilter(max_length=5, help_text="The whole title.")

    class Query(FilterQuery):
        filter_sets = (Filters,)

    [wanted], _ = add(org, "Inn", title="Noisy"), add(org, "Inn", title="Quiet")
    query = Query(data={"title": "Noisy"})
    assert query.is_valid() and query.fields["title"].help_text == "The whole title."
    for filters in (Filters({"title": "Noisy"}), Filters.of_checked(query.validated_data)):
        assert list(filters.filter_queryset(reviews_with_scores(org))) == [wanted]
    assert not Query(data={"title": "Too long"}).is_valid()


def test_a_date_that_only_the_api_takes_still_filters(org):
    add(org, "Inn")
    query = FilterQuery(data={"end": "1800-01-01"})
    assert query.is_valid()
    filters = PeriodFilters.of_checked(query.validated_data)
    assert not filters.filter_queryset(reviews_with_scores(org))
