import pytest
from django.core.management import CommandError

from listings.models import Listing, Market

MODERN = (
    "id,listing_url,last_scraped,name,neighbourhood,neighbourhood_cleansed,bathrooms,"
    "bathrooms_text,amenities,price,review_scores_rating,host_name\n"
    '8.88087E+17,https://example.com/rooms/888087123456789012,12/27/23,Loft,"Nice, here",Docks,,'
    '1.5 shared baths,"[""Wifi"", ""Pack \\u2019n play""]","$1,250.50",4.85,Pat\n'
    "2,,12/26/23,Hut,,Hills,,Half-bath,[],,0,Sam\n"
)


@pytest.fixture
def exported(lines):
    def exported():
        rows = lines("export_listings", "--org=acme", "--market=Town")
        return [(row["id"], row["price"], row["rating"], row["amenities"]) for row in rows]

    return exported


def test_a_modern_file_saved_from_excel(import_listings, exported):
    assert import_listings(MODERN)["created"] == 2
    assert import_listings(MODERN)["unchanged"] == 2
    assert exported() == [
        ("888087123456789012", 1250.5, 4.85, ["Pack ’n play", "Wifi"]),
        ("2", None, None, []),
    ]
    places = Listing.objects.order_by("pk").values_list("neighbourhood", "bathrooms")
    assert list(places) == [("Docks", 1.5), ("Hills", 0.5)]
    assert str(Market.objects.get().snapshot_date) == "2023-12-27"


def test_an_old_file(import_listings, exported):
    amenities = '{TV,"Hot water","translation missing: en.hosting_amenity_49"}'
    import_listings([{"id": 1, "name": "Old", "amenities": amenities, "review_scores_rating": 96}])
    assert exported() == [("1", None, 4.8, ["Hot water", "TV"])]


def test_a_narrower_file_updates_only_its_columns(import_listings, exported):
    import_listings(MODERN)
    assert import_listings("id,name,price\n888087123456789012,Loft,99\n")["updated"] == 1
    assert exported()[0] == ("888087123456789012", 99, 4.85, ["Pack ’n play", "Wifi"])


@pytest.mark.parametrize("price", ["ask", "85.125"])
def test_an_unreadable_cell_is_reported_and_keeps_the_stored_value(
    import_listings, exported, price
):
    import_listings("id,name,price\nmy-loft,Loft,80\n")
    assert import_listings(f"id,name,price\nmy-loft,Loft,{price}\n")["problems"]
    assert exported() == [("my-loft", 80, None, [])]


def test_ids_saved_as_decimals_are_the_same_ids(import_listings):
    import_listings("id,host_id,name\n7,11,Loft\n")
    assert import_listings("id,host_id,name\n7.0,11.0,Loft\n")["unchanged"] == 1


def test_bad_rows_and_cells(import_listings, exported):
    report = import_listings(
        "id,name,price\n,No id,5\n1E+18,Rounded,5\n3,Dear,ask us\n4,Cut\nTotal,,10\n"
    )
    assert [(problem["row"], problem["rejected"]) for problem in report["problems"]] == [
        (2, True),
        (3, True),
        (4, False),
        (5, True),
        (6, True),
    ]
    assert exported() == [("3", None, None, [])]


def test_a_file_of_reviews_makes_no_market(import_listings):
    with pytest.raises(CommandError, match="no name, description or room_type"):
        import_listings("listing_id,id,date,comments\n1,2,2024-01-01,Good\n")
    assert not Market.objects.exists()


def test_a_rating_out_of_five_among_those_out_of_100_is_reported(import_listings, exported):
    report = import_listings("id,name,rating\n1,A,95\n2,B,90\n3,C,4.5\n")
    assert [problem["row"] for problem in report["problems"]] == [4]
    assert [rating for _, _, rating, _ in exported()] == [4.75, 4.5, None]
