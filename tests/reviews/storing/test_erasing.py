import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

from hotelplatform.accounts.models import User
from hotelplatform.hotels.models import Hotel
from hotelplatform.intake.models import Import
from hotelplatform.registry.services import register
from hotelplatform.runs.models import Chunk
from hotelplatform.runs.services import request_run
from hotelplatform.runs.workers.chunks import claim, perform
from listings.models import Listing, Market
from listings.offers.claiming import claim_listing
from listings.offers.entering import save_offer
from reviews.inbox.services import handle
from reviews.models import Review
from reviews.results.active_models import activate
from tests.figures import add, days_ago


def everything_stored():
    return str([list(model._default_manager.values()) for model in apps.get_models()])


@pytest.fixture
def review(org, import_reviews, import_listings, run):
    for words in ("Secret words", "Secret bedbugs in the bed"):
        import_reviews(f"id,hotel,date,text\na,Inn,{days_ago(0)},{words}\n,,,\n,,,No hotel\n")
    run("score")
    review = Review.objects.get()
    handle(review, note="Secret note")
    import_listings("id,name\n7,Loft\n")
    claim_listing(review.hotel, Market.objects.get(), "7")
    save_offer(Listing(market=Market.objects.get(), hotel=review.hotel), {"name": "Secret plan"})
    return review


def test_a_deleted_review_leaves_none_of_its_words(org, review, login):
    Listing.objects.all().delete()
    assert everything_stored().count("Secret") == 3
    login(org, "editor").post(f"/reviews/{review.pk}/delete/")
    assert "Secret" not in everything_stored()


def test_a_hotel_takes_its_reviews_and_entered_offers_but_not_the_market(org, review, login):
    add(org, "Other")
    browser, address = login(org, "editor"), f"/hotels/{review.hotel_id}/delete/"
    assert "not its name" in browser.post(address, {"name": "Other"}).text
    browser.post(address, {"name": "Inn"})
    assert "Secret" not in everything_stored()
    assert Import.objects.get(rejected_rows="", kind="reviews", counts__updated=1)
    assert (Hotel.objects.get().name, Review.objects.count()) == ("Other", 1)
    assert list(Listing.objects.values_list("name", "hotel")) == [("Loft", None)]


@pytest.fixture
def folder(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "data"
    return settings.MEDIA_ROOT


def test_an_organisation_takes_all_its_rows_files_and_users(folder, org, rival, review, login, run):
    browser = login(org)
    browser.post("/reviews/import/", {"file": SimpleUploadedFile("a.csv", b"hotel,text\nA,B\n")})
    activate(org, register(org, "sentiment", "1", b"weights", {}), ["en"])
    add(org, "Inn")
    (folder / f"training/{org.pk}/x").mkdir(parents=True)
    (folder / f"training/{org.pk}/x/order.json").write_text("Secret")
    add(rival, "Kept")
    for slug in ("acme", "rival"):
        run("add_member", "both", f"--org={slug}", "--role=viewer")
    request_run(org, "train_offers", "1")
    in_flight = claim(Chunk.objects.filter(queue="training"))
    assert len([path for path in folder.rglob("*") if path.is_file()]) == 5

    browser.post("/settings/delete/", {"name": "acme"})
    perform(in_flight)
    assert f"'organisation_id': {org.pk}," not in everything_stored()
    assert not [path for path in folder.rglob("*") if path.is_file()]
    assert (User.objects.get().username, Review.objects.get().hotel.name) == ("both", "Kept")


def test_no_file_brings_a_deleted_review_back(org, login, import_reviews):
    content = "id,hotel,text\na,Inn,Erase me\nb,Inn,Fine\n"
    import_reviews(content)
    login(org).post(f"/reviews/{Review.objects.get(external_id='a').pk}/delete/")
    assert import_reviews(content)["unchanged"] == 2
    assert Review.objects.get().text == "Fine"
