import pytest

from hotelplatform.dashboard.portfolio import SORTS, portfolio_of
from hotelplatform.hotels.models import Hotel
from hotelplatform.intake.models import Import
from reviews.figures import hotel_summaries as digests
from reviews.inbox.services import handle
from reviews.models import Review
from reviews.results.active_models import active_models_of
from reviews.storing.erasing import delete_reviews
from tests.figures import add, add_drop


@pytest.fixture
def order(org, login):
    browser = login(org, "viewer")
    return lambda **query: [
        row.hotel.name for row in browser.get("/portfolio/", query).context["page"]
    ]


def headline(org):
    [row] = portfolio_of(org).rows
    return row.headline


def test_those_that_need_attention_come_first(org, order):
    add(org, "Fine", 200)
    add(org, "Weak", 60)
    add(org, "Weak", 40, positive=False)
    add(org, "Bugs", 99)
    add(org, "Bugs", urgent="pests")
    add_drop(org, "Fallen", "2024-01-15", "2024-06-15")
    add(org, "Tiny with bugs", 2, urgent="pests")
    add(org, "Tiny", 5, positive=False)
    assert order() == ["Fallen", "Bugs", "Weak", "Tiny with bugs", "Fine", "Tiny"]


@pytest.mark.parametrize("sort", ["positive", "rating", "complaints", "top_complaint", "trend"])
@pytest.mark.parametrize("sign", ["", "-"])
def test_five_reviews_top_no_ranking(org, order, sort, sign):
    for date, count in (("2024-01-15", 2), ("2024-06-15", 3)):
        add(org, "A perfect one", count, date, rating=5)
        add(org, "An awful one", count, date, positive=False, problems=["tv"], rating=1)
        add(org, "Usual", 10 * count, date, rating=4)
        add(org, "Usual", 2 * count, date, positive=False, problems=["tv"], rating=2)
    assert order(sort=sign + sort)[0] == "Usual"


def test_a_gripe_amid_praise_is_not_in_the_complaint_rate(org):
    add(org, "Inn", 4, says=["+room", "+food", "-value"])
    add(org, "Inn", 2, says=["+room", "-value"])
    add(org, "Inn", 3, says=["+room", "-value", "-food"])
    assert headline(org).complaining.hits == 3


def test_a_ranking_goes_by_evidence(org, order):
    add(org, "Twelve of twelve", 12)
    add(org, "Proven", 290)
    add(org, "Proven", 10, positive=False)
    assert order(sort="-positive") == ["Proven", "Twelve of twelve"]


def test_search_pages_and_competitors(org, order):
    for number in range(30):
        add(org, f"Inn {number:02}")
    add(org, "西湖宾馆")
    Hotel.objects.create(organisation=org, name="Empty rival", is_competitor=True)
    assert order(q="西湖") == ["西湖宾馆"]
    assert order(q="inn 07") == ["Inn 07"]
    assert order(sort="name", page=2) == [f"Inn {n}" for n in range(25, 30)] + ["西湖宾馆"]
    for sort in (*SORTS, "nonsense", "--name"):
        assert order(competitors=1, sort=sort) == ["Empty rival"]


def test_the_period_follows_each_hotels_last_date(org):
    add(org, "Inn", 3, "2008-05-31", positive=False)
    add(org, "Inn", 2, "2008-06-01")
    add(org, "Inn", 1, "2009-05-02")
    add(org, "Inn", 1, "2099-01-01", positive=False)
    add(org, "Inn", 1, None, positive=False)
    assert vars(headline(org).positive) == {"hits": 3, "count": 3}
    add(org, "Inn", 9, None)
    assert vars(headline(org).positive) == {"hits": 12, "count": 17}


def test_every_change_reaches_the_portfolio(org, import_reviews, run):
    first, second, _ = add(org, "Inn", 3, None)
    assert headline(org).positive.hits == 3
    handle(first, label="negative")
    assert headline(org).positive.hits == 2
    delete_reviews(org, [second.pk])
    assert headline(org).positive.count == 2

    import_reviews("id,hotel,rating,text\na,Inn,2/5,Awful\n")
    assert (headline(org).pending, headline(org).rating.value) == (1, 2)
    run("score")
    assert (headline(org).pending, headline(org).positive.count) == (0, 3)
    import_reviews("id,hotel,rating,text\na,Inn,4/5,Awful\n")
    assert headline(org).rating.value == 4
    for order, rated in zip(Import.objects.order_by("-pk"), (1, 0), strict=True):
        run("undo_import", order.pk, "--org=acme")
        assert headline(org).rated == rated
        assert not rated or headline(org).rating.value == 2


def test_a_write_while_a_digest_is_made_leaves_it_outdated(org):
    add(org, "Inn")
    made = digests.make_summaries(org, active_models_of(org), Hotel.objects.all())
    add(org, "Inn")
    digests.store_summaries(org, made)
    assert headline(org).positive.count == 2


def test_scoring_leaves_the_digests_ready_and_an_undo_still_removes_the_hotel(
    org, import_reviews, run
):
    import_reviews("hotel,text\nInn,Lovely\n")
    run("score")
    assert Hotel.objects.get().checked_with
    assert not digests.outdated_hotels(org, active_models_of(org)).exists()
    run("undo_import", Review.objects.get().last_import_id, "--org=acme")
    assert not Hotel.objects.exists()
