import pytest
from django.core.management import CommandError

from hotelplatform.accounts.services import add_member
from hotelplatform.intake.models import Import
from hotelplatform.sample.market import YEAR_BEFORE, sample_listings, sample_market_reviews
from listings.models import Market, Prediction
from reviews.actions.models import Action
from reviews.models import Review, Score

KINDS = ("reviews", "listings", "earlier-listings", "market_reviews")
FILES = [f"sample-{kind}.jsonl" for kind in KINDS]


@pytest.fixture
def demo(transactional_db, tiny_models, run):
    """Do what the demo does before it serves, and return its password."""
    return lambda: run("load_sample").split()[-1]


def test_the_demo_marks_its_sample_and_can_be_run_again(demo, client):
    first, second = demo(), demo()
    assert not client.login(username="demo", password=first)
    assert client.login(username="demo", password=second)
    assert (Review.objects.count(), Score.objects.count()) == (1244, 1244)
    assert sorted(action.state for action in Action.objects.all()) == [
        *["done"] * 3,
        "late",
        "open",
    ]
    assert Prediction.objects.count() == 400
    assert Market.objects.get().snapshots.count() == 2
    assert Market.objects.get().reviews.exclude(language="").count() > 350
    hotel, market = Review.objects.first().hotel_id, Market.objects.get().pk
    for url in ("/", f"/hotels/{hotel}/", "/markets/", f"/markets/{market}/", "/runs/"):
        assert b"Synthetic sample" in client.get(url).content


def test_a_listing_with_no_review_in_a_year_has_none_in_the_markets_reviews():
    idle = {listing["id"] for listing in sample_listings() if not listing["number_of_reviews_ltm"]}
    dates = [review["date"] for review in sample_market_reviews(8) if review["listing_id"] in idle]
    assert max(dates) < str(YEAR_BEFORE)


def test_the_demo_does_not_take_over_a_real_user(demo, org):
    add_member(org, "demo", "owner")
    with pytest.raises(CommandError, match="real organisation or member"):
        demo()


def test_the_demo_lists_its_sample_once_under_plain_names(demo):
    names = Import.objects.order_by("pk").values_list("name", flat=True)
    demo()
    assert list(names.all()) == FILES
    Import.objects.filter(kind="reviews").update(name="tmpk3_x9a0q")  # As 0.4.0 left it.
    demo()
    assert list(names.all()) == FILES
