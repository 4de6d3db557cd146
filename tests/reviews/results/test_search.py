import pytest
from django.db import connection

from reviews.results.filtersets import SearchFilters
from reviews.results.queries import reviews_with_scores
from tests.figures import add


@pytest.mark.parametrize(
    ("text", "search"),
    [
        ("Übler Geruch", "übler"),
        ("ein übler Geruch", "ÜBLER geruch"),
        ("ГРЯЗНО и шумно", "грязно"),
        ("ΘΟΡΥΒΟΣ", "θορυβος"),
        ("Çok GÜZEL", "çok güzel"),
        ("Ärger [*?] 100%", "ärger"),
        ("Ü[*?]^-%", "ü[*?]^-%"),
    ],
)
def test_search_ignores_case_in_every_alphabet(org, login, partner, text, search):
    [review] = add(org, "Inn", positive=False, text=text)
    add(org, "Inn", positive=False, text="Ubler üx")
    page = login(org).get("/inbox/", {"q": search}).context["page"]
    results = partner(org).get("/api/v1/reviews/", {"q": search}).json()["results"]
    assert [found.pk for found in page] == [found["id"] for found in results] == [review.pk]


def test_signs_beside_such_letters_are_no_wildcards(org):
    add(org, "Inn", text="Übler")
    for search in ("ü*", "ü?", "ü[b]", "ü_", "ü%"):
        assert not SearchFilters({"q": search}).filter_queryset(reviews_with_scores(org))


def test_a_source_is_one_in_any_case(org, login):
    for source in ("Островок", "островок", "Островок 2"):
        [review] = add(org, "Inn", source=source)
    page = login(org).get(f"/hotels/{review.hotel_id}/", {"source": "Островок"})
    assert page.context["summary"].reviews == 2


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Postgres has one way to search")
def test_ascii_and_chinese_keep_the_quicker_like(org):
    assert "GLOB" not in str(
        SearchFilters({"q": "Noise 隔音 wifi差"}).filter_queryset(reviews_with_scores(org)).query
    )
