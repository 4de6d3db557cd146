"""What an import does beside a deletion or beside another import."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from hotelplatform.hotels.models import Hotel
from hotelplatform.intake.columns import reader as source
from hotelplatform.intake.imports import importing
from hotelplatform.intake.models import Import
from reviews.models import Review
from reviews.storing.erasing import delete_hotel
from tests.reviews.storing.test_erasing import everything_stored

TWO_HOTELS = "hotel,text\n" + "".join(f"Secret Inn,Secret {n}\nLodge,Stay {n}\n" for n in range(5))


@pytest.fixture
def before_batch(monkeypatch):
    """Have something happen once, just before an import stores the batch with this number."""
    monkeypatch.setattr(source, "BATCH_ROWS", 2)
    store, happenings = importing._store, {}

    def interrupted(order, importer, number, batch):
        if happening := happenings.pop(number, None):
            happening()
        store(order, importer, number, batch)

    monkeypatch.setattr(importing, "_store", interrupted)
    return happenings.__setitem__


def delete_inn():
    delete_hotel(Hotel.objects.get(name="Secret Inn"))


def crash():
    raise RuntimeError


def test_a_command_goes_on_without_a_hotel_that_is_deleted(import_reviews, before_batch):
    before_batch(2, delete_inn)
    report = import_reviews(TWO_HOTELS + "Secret Inn,Secret, stray\nSecret Inn,\n")
    assert (report["rows"], report["created"], report["rejected"]) == (12, 7, 5)
    assert (Hotel.objects.get().name, Review.objects.count()) == ("Lodge", 5)
    assert b"Secret" not in Import.objects.get().rejected_rows.read()
    assert import_reviews(TWO_HOTELS)["created"] == 5  # A later import is meant to bring it back.


def test_an_uploads_retry_does_not_bring_a_deleted_hotel_back(org, login, drain, before_batch):
    browser, content = login(org), "text\n" + "".join(f"Secret {n}\n" for n in range(9))
    sent = {"file": SimpleUploadedFile("a.csv", content.encode()), "target": "Secret Inn"}
    preview = browser.post("/reviews/import/", sent).url
    browser.post(preview, {"start": "", "target": "Secret Inn"})
    before_batch(2, delete_inn)
    before_batch(3, crash)
    drain()
    assert (Import.objects.get().status, Hotel.objects.count()) == ("done", 0)
    assert "Secret" not in everything_stored()


@pytest.mark.parametrize("options", [(), ("--hotel=Secret Inn",)])
def test_rejected_rows_go_with_their_hotel_after_a_later_import_too(
    import_reviews, options, django_capture_on_commit_callbacks
):
    head, hotel = ("id,text\n", "") if options else ("id,hotel,text\n", "secret inn,")
    import_reviews(f"{head}a,{hotel}First\na,{hotel}Secret words\n", *options)
    file = Import.objects.get().rejected_rows
    import_reviews(f"{head}a,{hotel}Edited\n", *options)
    with django_capture_on_commit_callbacks(execute=True):
        delete_hotel(Hotel.objects.get())
    assert not file.storage.exists(file.name)
    assert not Import.objects.exclude(rejected_rows="")
    assert "Secret" not in everything_stored()


def test_another_hotels_rejected_rows_stay(org, import_reviews, login):
    rows = "".join(f"a,{name},One\na,{name},={name} words\n" for name in ("Secret Inn", "Lodge"))
    number = import_reviews(f"id,hotel,text\n{rows}b,Lodge,Two\nc,Lodge,Three\n")["import"]
    delete_inn()
    download = login(org).get(f"/imports/{number}/rejected/").getvalue().decode()
    assert "Secret" not in download
    assert download.splitlines()[1].endswith(",Lodge,a,'=Lodge words")
    assert [problem["row"] for problem in Import.objects.get().problems] == [5]


@pytest.mark.parametrize("column", ["id", "room type"])
def test_undoing_the_second_of_two_imports_at_once_loses_nothing(
    import_reviews, before_batch, run, column
):
    content = f"{column},hotel,text\n" + "".join(f"x{n}x,Inn,Stay {n}\n" for n in range(8))
    before_batch(1, lambda: import_reviews(content + "y,Inn,Only in the second\n"))
    import_reviews(content)
    first, second = Import.objects.order_by("pk").values_list("pk", flat=True)
    assert Review.objects.count() == 9
    with pytest.raises(CommandError, match="Undo it first"):
        run("undo_import", first, "--org=acme")
    run("undo_import", second, "--org=acme")
    assert Review.objects.count() == 8
    run("undo_import", first, "--org=acme")
    assert not Review.objects.exists()


def test_an_edit_that_two_imports_share_is_undone_with_the_first(import_reviews, before_batch, run):
    content = "id,hotel,text\n" + "".join(f"x{n}x,Inn,{{0}} {n}\n" for n in range(4))
    import_reviews(content.format("Old"))
    before_batch(1, lambda: import_reviews(content.format("New")))
    import_reviews(content.format("New"))
    for order, word in zip(Import.objects.order_by("-pk"), ("New", "Old"), strict=False):
        run("undo_import", order.pk, "--org=acme")
        assert Review.objects.filter(text__startswith=word).count() == 4
