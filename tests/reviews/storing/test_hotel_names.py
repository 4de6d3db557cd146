"""A hotel's earlier names, other spellings of its name, and merging two hotels."""

import pytest
from django.core.management import CommandError

from hotelplatform.accounts.keys import create_api_key
from hotelplatform.accounts.models import ApiKey
from hotelplatform.hotels.models import Hotel
from listings.models import Listing
from reviews.inbox.services import handle
from reviews.models import Handling, Review
from reviews.storing.erasing import erase_review

ROWS = (
    "id,hotel,date,text\na,{0},2024-01-01,Erase me\n,{0},2024-01-02,And me\n,{0},2024-01-03,Fine\n"
)


def erase(*texts):
    for review in Review.objects.filter(text__in=texts):
        erase_review(review)


def stored():
    return sorted(Review.objects.values_list("hotel__name", "text"))


def test_a_renamed_hotel_is_found_by_its_earlier_name(org, import_reviews, login, partner):
    import_reviews(ROWS.format("Inn"))
    erase("Erase me", "And me")
    browser, address = login(org), f"/hotels/{Hotel.objects.get().pk}/edit/"
    browser.post(address, {"name": "Grand Inn"})
    assert import_reviews(ROWS.format("Inn"))["created"] == 0
    assert (
        partner(org).post("/api/v1/hotels/", {"name": "inn"}, "application/json").status_code == 200
    )
    assert stored() == [("Grand Inn", "Fine")]
    assert "also known as Inn." in browser.get(address).text


def test_a_new_hotel_may_take_anothers_earlier_name(org, import_reviews, login):
    import_reviews("hotel,text\nInn,Old\n")
    browser = login(org)
    browser.post(f"/hotels/{Hotel.objects.get().pk}/edit/", {"name": "Grand Inn"})
    assert "Another hotel has" in browser.post("/hotels/new/", {"name": "GRAND  inn"}).text
    browser.post("/hotels/new/", {"name": "Inn"})
    import_reviews("hotel,text\nINN,New\n")
    assert stored() == [("Grand Inn", "Old"), ("Inn", "New")]


@pytest.mark.parametrize(
    "spelling",
    ["ÉTOILE inn", "Étoile\u00a0Inn", "Étoile Inn\u200b", "\u200eÉto\u00adile Inn", "ÉtoileＩｎｎ"],
)
def test_spellings_of_one_name_are_one_hotel(import_reviews, spelling):
    import_reviews(f"hotel,text\nÉtoile Inn,One\n{spelling},Two\n")
    assert import_reviews(f"hotel,text\n{spelling},One\n")["unchanged"] == 1
    assert stored() == [("Étoile Inn", "One"), ("Étoile Inn", "Two")]


def test_numbers_keep_their_spacing(import_reviews):
    import_reviews("hotel,text\nFlat 1 2,One\nFlat 12,Two\n")
    assert Hotel.objects.count() == 2


@pytest.mark.parametrize("erased_at", ["Inn", "Lodge"])
def test_merging_counts_shared_reviews_once_and_keeps_deleted_ones_out(
    import_reviews, run, erased_at
):
    import_reviews(ROWS.format(erased_at))
    erase("Erase me", "And me")
    import_reviews(ROWS.format(({"Inn", "Lodge"} - {erased_at}).pop()))
    run("merge_hotels", "Inn", "--into=Lodge", "--org=acme")
    for name in ("Inn", "Lodge"):
        assert import_reviews(ROWS.format(name))["created"] == 0
    assert stored() == [("Lodge", "Fine")]


def test_merging_loses_nothing_of_either_hotel(org, import_reviews, import_listings, run, login):
    import_reviews("id,hotel,text,reply\n1,Inn,Own,\n2,Inn,Shared,Thanks\n,Inn,Good,\n,Inn,Good,\n")
    import_reviews("id,hotel,text\n1,Lodge,Other\n2,Lodge,Shared\n,Lodge,Good\n")
    import_listings("id,name\n7,Loft\n")
    run("claim_listing", "7", "--org=acme", "--market=Town", "--hotel=Inn")
    inn, lodge = Hotel.objects.order_by("pk")
    Hotel.objects.filter(pk=inn.pk).update(external_id="H-1")
    create_api_key(org, can_write=True, hotels=[inn.pk])
    for review in Review.objects.filter(text="Shared"):
        handle(review, note=review.hotel.name, **({"label": "negative"} if review.reply else {}))

    merged = login(org, "editor").post(f"/hotels/{inn.pk}/merge/", {"into": lodge.pk})
    assert merged.url == f"/hotels/{lodge.pk}/"
    assert stored() == [("Lodge", text) for text in ("Good", "Good", "Other", "Own", "Shared")]
    assert Handling.objects.values_list("note", "label", "review__reply").get() == (
        "Lodge\nInn",
        "negative",
        "Thanks",
    )
    assert (Hotel.objects.get().external_id, Listing.objects.get().hotel) == ("H-1", lodge)
    assert not ApiKey.objects.get().hotels.exists()


def test_a_hotel_is_not_merged_into_itself_or_into_a_strangers(
    org, rival, import_reviews, run, login
):
    import_reviews("hotel,text\nInn,Fine\n")
    with pytest.raises(CommandError, match="two different"):
        run("merge_hotels", "Inn", "--into=inn", "--org=acme")
    own, theirs = Hotel.objects.get(), Hotel.objects.create(organisation=rival, name="Lodge")
    assert login(org).post(f"/hotels/{own.pk}/merge/", {"into": theirs.pk}).context["form"].errors
    assert stored() == [("Inn", "Fine")]
