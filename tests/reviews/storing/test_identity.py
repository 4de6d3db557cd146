"""Which rows are one review: none is overwritten, none doubled, and a deleted one stays out."""

import datetime as dt

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from hotelplatform.hotels.models import Hotel
from hotelplatform.intake.columns import reader as source
from reviews.models import Review
from reviews.storing import look_alikes
from reviews.storing.erasing import erase_review


def stays(first, last, *, per_day=1, has_text=True):
    """The stays numbered from `first` to `last`, newest first."""
    return [
        {
            "hotel": "Inn",
            "date": str(dt.date(2024, 1, 1) + dt.timedelta(days=number // per_day)),
            "rating": f"{number % 3 + 3}/5",
            "text": f"We liked stay number {number}." if has_text else "",
        }
        for number in range(last, first - 1, -1)
    ]


def numbered(rows, form="{}"):
    return [{"id": form.format(number), **row} for number, row in enumerate(rows, 1)]


def texts():
    return sorted(Review.objects.values_list("text", flat=True))


def counts(report):
    return [report[name] for name in ("created", "updated", "unchanged", "rejected")]


@pytest.mark.parametrize("options", [(), ("--column=id=id",)])
@pytest.mark.parametrize("form", ["{}", "R-{:04}"])
@pytest.mark.parametrize("has_text", [True, False])
def test_each_month_may_number_its_rows_from_one(import_reviews, options, form, has_text):
    january = numbered(stays(1, 185, has_text=has_text), form)
    february = numbered(stays(186, 465, has_text=has_text), form)
    import_reviews(january, *options)
    assert counts(import_reviews(february[:2] + february[3:], *options)) == [279, 0, 0, 0]
    assert counts(import_reviews(february, *options)) == [1, 0, 279, 0]
    assert counts(import_reviews(january, *options)) == [0, 0, 185, 0]
    assert Review.objects.values("date").distinct().count() == Review.objects.count() == 465


@pytest.mark.parametrize(("added", "per_day"), [(1, 1), (1, 40), (3, 40), (70, 1)])
def test_a_longer_export_shifts_every_row_number(import_reviews, monkeypatch, added, per_day):
    monkeypatch.setattr(source, "BATCH_ROWS", 25)
    first, second = (
        [row | {"rating": "5/5"} for row in stays(1, last, per_day=per_day)]
        for last in (60, 60 + added)
    )
    import_reviews(numbered(first))
    assert counts(import_reviews(numbered(second))) == [added, 0, 60, 0]
    assert texts() == sorted(row["text"] for row in second)


def test_undated_files_may_number_their_rows_too(import_reviews):
    for month in ("May", "June"):
        import_reviews(numbered({"hotel": "Inn", "text": f"{month} {n}"} for n in range(4)))
    assert Review.objects.count() == 8


@pytest.mark.parametrize("form", ["{}", "c0ffee-{}-beef"])
def test_an_edit_updates_and_a_change_of_text_and_date_adds(import_reviews, form):
    rows = numbered(stays(1, 20), form)
    import_reviews(rows)
    rows[0] |= {"text": "Edited."}
    rows[1] |= {"date": "2023-01-01"}
    rows[2] |= {"text": "Another guest.", "date": "2023-02-02"}
    assert counts(import_reviews(rows)) == [1, 2, 17, 0]
    assert counts(import_reviews(rows)) == [0, 0, 20, 0]
    assert {"Edited.", "Another guest.", "We liked stay number 18."} < set(texts())


def test_a_file_is_the_same_with_or_without_its_ids(import_reviews):
    rows = stays(1, 5) + stays(1, 1)
    import_reviews(rows)
    assert counts(import_reviews(numbered(rows, "x{}x"))) == [0, 6, 0, 0]
    assert counts(import_reviews(rows)) == [0, 0, 6, 0]


def test_look_alikes_with_ids_of_their_own_stay_apart(import_reviews):
    for external_id in ("a", "b"):
        assert import_reviews([{"id": external_id, **stays(1, 1)[0]}])["created"] == 1


def test_another_room_or_trip_is_another_review(import_reviews, exported):
    head = "hotel,date,text,room type,trip type\n"
    for details in ("Twin,Family", "Suite,Business", "Twin,Family"):
        import_reviews(f"{head}Inn,2024-01-01,Good,{details}\n")
    assert [(row["room_type"], row["trip_type"]) for row in exported()] == [
        ("Twin", "Family"),
        ("Suite", "Business"),
    ]


def test_an_export_with_more_columns_completes_the_same_reviews(import_reviews, exported):
    import_reviews("hotel,text\nInn,Good bed\nInn,Good bed\n")
    head = "hotel,date,rating,title,text,room type\n"
    rows = [f"Inn,2024-01-01,4/5,Hi,Good  bed,{room}\n" for room in ("Twin", "Suite", "Loft")]
    assert counts(import_reviews(head + "".join(rows))) == [1, 2, 0, 0]
    assert [row["room_type"] for row in exported()] == ["Twin", "Suite", "Loft"]


def test_many_look_alikes_are_read_once(import_reviews, monkeypatch):
    monkeypatch.setattr(source, "BATCH_ROWS", 100)
    read, details_of = [], look_alikes.details_of
    monkeypatch.setattr(look_alikes, "details_of", lambda *row: read.append(1) or details_of(*row))
    content = "hotel,text\n" + "Inn,Good\n" * 1000
    assert counts(import_reviews(content)) == [1000, 0, 0, 0]
    assert counts(import_reviews(content + "Inn,Good\n")) == [1, 0, 1000, 0]
    assert len(read) <= 2000


def test_a_batch_takes_the_same_queries_whatever_its_size(import_reviews):
    def queries(rows):
        with CaptureQueriesContext(connection) as captured:
            import_reviews(rows)
        return len(captured)

    import_reviews(stays(0, 2))
    assert queries(stays(10, 19)) == queries(stays(20, 110))


@pytest.mark.parametrize("has_id", [True, False])
def test_no_partner_brings_a_deleted_review_back(org, partner, has_id):
    api, hotel = partner(org), Hotel.objects.create(organisation=org, name="Inn").pk
    sent = {"hotel": hotel, "text": "Erase me", "date": "2024-01-01"}
    sent |= {"external_id": "7"} if has_id else {}
    review = api.post("/api/v1/reviews/", sent, "application/json").json()["id"]
    api.delete(f"/api/v1/reviews/{review}/")
    again = api.post("/api/v1/reviews/", sent, "application/json")
    assert (again.status_code, again.json()["code"]) == (410, "deleted")
    batch = {"reviews": [sent, {"hotel": hotel, "text": "Fine"}]}
    gone, fine = api.post("/api/v1/reviews/batch/", batch, "application/json").json()["results"]
    assert (gone["outcome"], gone["error"]["code"], fine["outcome"]) == (
        "rejected",
        "deleted",
        "created",
    )
    assert texts() == ["Fine"]


def test_a_partners_id_is_certain(org, partner):
    api, hotel = partner(org), Hotel.objects.create(organisation=org, name="Inn").pk
    for text, date in (("First", "2024-01-01"), ("Rewritten", "2024-02-02")):
        sent = {"hotel": hotel, "external_id": "1", "text": text, "date": date}
        api.post("/api/v1/reviews/", sent, "application/json")
    assert texts() == ["Rewritten"]


def test_a_deleted_review_stays_out_under_any_row_number_and_blocks_no_other(import_reviews):
    import_reviews(numbered(stays(1, 10)))
    erase_review(Review.objects.get(text__contains=" 8."))
    import_reviews(numbered(stays(11, 20)))
    import_reviews(numbered(stays(1, 21)))
    import_reviews(stays(1, 21))
    assert texts() == sorted(row["text"] for row in stays(1, 7) + stays(9, 21))


def test_deleting_one_look_alike_keeps_the_other_and_lets_a_third_in(import_reviews):
    import_reviews(stays(1, 1) * 2)
    erase_review(Review.objects.earliest("pk"))
    assert counts(import_reviews(stays(1, 1) * 2)) == [0, 0, 2, 0]
    assert counts(import_reviews(stays(1, 1) * 3)) == [1, 0, 2, 0]
