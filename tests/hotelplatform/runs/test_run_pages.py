import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from hotelplatform.intake.models import Import
from hotelplatform.registry.models import ModelVersion
from hotelplatform.runs.models import Run
from reviews.models import Review, Score
from reviews.results.active_models import active_models_of
from tests import tiny


@pytest.fixture
def browser(org, login):
    return login(org, "editor")


def test_scoring_is_cancelled_and_tried_again(browser, import_reviews, drain):
    import_reviews("hotel,text\nInn,Lovely\n")
    browser.post("/runs/score/")
    run = Run.objects.get(kind="score_reviews")
    assert "Only a failed" in browser.post(f"/runs/{run.pk}/retry/", follow=True).text
    assert "Cancelled" in browser.post(f"/runs/{run.pk}/cancel/", follow=True).text
    drain()
    assert not Score.objects.exists()
    browser.post(f"/runs/{run.pk}/retry/")
    drain()
    assert Score.objects.count() == 1


def test_a_cancelled_import_goes_on(browser, drain):
    file = SimpleUploadedFile("a.csv", b"hotel,text\nInn,Good\n")
    browser.post(browser.post("/reviews/import/", {"file": file}).url, {"start": ""})
    run = Run.objects.get()
    browser.post(f"/runs/{run.pk}/cancel/")
    browser.post(f"/runs/{run.pk}/retry/")
    drain()
    order = Import.objects.get()
    assert (order.status, order.error, Review.objects.count()) == ("done", "", 1)


def test_a_model_is_trained_shown_and_switched(org, browser, import_reviews, drain):
    browser.post("/models/train/", {"architecture": "blend"})
    drain()
    assert "Too few reviews" in browser.get("/runs/").text
    import_reviews(tiny.tagged_reviews(400))
    browser.post(f"/runs/{Run.objects.get().pk}/retry/")
    drain()
    version = ModelVersion.objects.get(organisation=org)
    assert active_models_of(org).own == {"en": version}
    assert version.name in browser.get("/models/").text
    assert "validation_loss" in browser.get(f"/models/{version.pk}/").text

    browser.post("/models/back/", {"bundled": ""})
    assert active_models_of(org).own == {}
    browser.post(f"/models/{version.pk}/activate/")
    assert active_models_of(org).own == {"en": version}
    browser.post("/models/back/")
    assert active_models_of(org).own == {}
