import pytest

from hotelplatform.registry.models import ModelVersion
from listings.models import Listing
from tests.reviews.test_migrations import migrate


@pytest.mark.django_db(transaction=True)
def test_listings_stay_and_only_offer_models_are_retired():
    old = migrate(("listings", "0001_initial"))

    def create(model, **values):
        return old.get_model(model).objects.create(**values)

    owner = create("accounts.Organisation", slug="acme")
    market = create("listings.Market", organisation=owner, name="Town")
    create("listings.Listing", organisation=owner, market=market, external_id="1", price=80)
    for task in ("offers", "sentiment"):
        create("registry.ModelVersion", name=task, task=task, card={}, is_active=True)

    migrate()
    assert (Listing.objects.get().price, Listing.objects.get().market.high_rating) == (80, 4.8)
    assert ModelVersion.objects.get(is_active=True).task == "sentiment"
