import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from hotelplatform.hotels.models import Hotel
from listings.models import Listing, Market
from listings.positioning.experience import experiences_of


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Postgres plans by the table's size")
def test_an_offer_does_not_read_all_reviews_of_its_organisation(org):
    hotel = Hotel.objects.create(organisation=org, name="Inn")
    market = Market.objects.create(organisation=org, name="Town")
    offer = Listing(pk=1, organisation=org, market=market, hotel=hotel, external_id="7")
    with CaptureQueriesContext(connection) as queries:
        experiences_of(org, [offer], None)
    reads = [query["sql"] for query in queries if 'FROM "reviews_review"' in query["sql"]]
    plans = str(
        [connection.cursor().execute(f"EXPLAIN QUERY PLAN {sql}").fetchall() for sql in reads]
    )
    assert "by_listing" in plans
    assert "organisation_id" not in plans and "SCAN" not in plans
