"""Known exports need no mapping. The reviews here are synthetic."""

import json
import statistics
from pathlib import Path

import pytest
from django.core.management import CommandError

from hotelplatform.intake.models import Import
from reviews.models import Review
from tests.packing import zipped

SHARED = Path(__file__).parents[4] / "shared/data"


def holds(row, **expected):
    assert {name: row[name] for name in expected} == expected


def test_booking_extranet(import_reviews, exported):
    header = (
        "Review date,Guest name,Reservation Number,Review title,Positive review,Negative review,"
        "Review score,Staff,Location,Value for money,Property reply\n"
    )
    import_reviews(
        header + "2024-01-02 10:00:00,Pat,71,Poor,,Noise,3,2.5,10,5,Sorry\n", "--hotel=Inn"
    )
    [row] = exported()
    parts = {"service": 2.5, "location": 10, "value": 5}
    holds(
        row,
        source="Booking.com",
        rating=3,
        scale=10,
        sub_ratings=parts,
        reply="Sorry",
        text="Poor\nNoise",
    )
    assert "Pat" not in str(Review.objects.values().get())
    edited = header + "2024-01-02 10:00:00,Pat,71,Fair,,Noise,5,2.5,10,5,Sorry\n"
    assert import_reviews(edited, "--hotel=Inn")["updated"] == 1


def test_booking_515k(import_reviews, exported):
    import_reviews(
        "Review_Date;Average_Score;Hotel_Name;Negative_Review;Positive_Review;Reviewer_Score;Tags\n"
        "8/3/2017;8.5;Inn;No Negative; Beds ;4,6;"
        "[' Leisure trip ', ' Couple ', ' Twin Room ', ' Stayed 3 nights ']"
    )
    holds(
        exported()[0],
        date="2017-08-03",
        rating=4.6,
        scale=10,
        trip_type="Couple",
        room_type="Twin Room",
    )


def google_page(*numbers):
    reviews = [
        {
            "reviewer": {"displayName": "Pat"},
            "starRating": "FOUR",
            "createTime": "2024-03-05T23:30:00.123Z",
            "updateTime": "2025-01-01T00:00:00Z",
            "name": f"accounts/1/locations/2/reviews/r{number}",
            **({"comment": "Good", "reviewReply": {"comment": "Thanks"}} if number % 2 else {}),
        }
        for number in numbers
    ]
    return json.dumps({"reviews": reviews}, indent=2)


def test_google_takeout(import_reviews, exported):
    top = "Takeout/Google Business Profile/account-1/"
    takeout = {
        top + "location-2/data.json": json.dumps({"title": "Lake Inn"}),
        top + "location-2/reviews.json": google_page(1, 2),
        top + "location-2/reviews-ABC.json": google_page(4),
        top + "location-3/reviews.json": google_page(5),
        top + "location-4/reviews.json": "{}",
    }
    assert import_reviews(zipped(takeout), "--hotel=Any")["created"] == 4
    rows = sorted(exported(), key=lambda row: row["external_id"])
    assert [row["hotel"] for row in rows] == ["Lake Inn"] * 3 + ["location-3"]
    holds(
        rows[0], external_id="r1", date="2024-03-05", rating=4, scale=5, text="Good", reply="Thanks"
    )
    holds(rows[1], rating=4, status="no_text", source="Google")
    from_api = json.loads(google_page(1))["reviews"][0] | {"reviewId": "r1", "name": None}
    assert import_reviews([from_api], "--hotel=Lake Inn")["unchanged"] == 1


def test_tripadvisor_and_its_machine_translations(import_reviews, exported):
    review = {
        "placeName": "Inn",
        "reviewId": "7",
        "text": "Noisy",
        "isMachineTranslated": True,
        "rating": 2,
        "publishedDate": "2026-07-26T23:11:20-04:00",
        "publishedPlatform": "Desktop",
        "travelDate": "2026-07",
        "subratings": [{"name": "Sleep Quality", "value": 1}],
        "ownerResponse": {"text": "Sorry"},
    }
    import_reviews([review])
    holds(
        exported()[0],
        date="2026-07-26",
        stay_date="2026-07",
        scale=5,
        status="no_text",
        reply="Sorry",
        sub_ratings={"sleep": 1},
    )
    import_reviews([review | {"text": "很吵", "isMachineTranslated": False}])
    assert import_reviews([review])["unchanged"] == 1
    holds(exported()[0], text="很吵", language="zh", status="pending")


def test_ctrip(import_reviews, exported):
    details = {
        "reviewScore": {"score": "4.3", "scoreMax": "5"},
        "reviewContent": "房间很大",
        "releaseDate": "2021-05-18",
        "travelType": "朋友出游",
        "feedbackList": [{"content": "谢谢"}],
    }
    page = {
        "ReviewBaseInfo": {"score": "4.9"},
        "ReviewList": [{"reviewId": "1", "reviewDetails": details}],
    }
    import_reviews([{"Response": page}], "--hotel=Inn")
    holds(exported()[0], text="房间很大", rating=4.3, scale=5, reply="谢谢", trip_type="朋友出游")


def test_each_site_in_a_file_has_its_own_scale(import_reviews, exported):
    import_reviews(
        "hotel,text,source,score\nInn,a,Booking.com,4\nInn,b,Booking.com,9\nInn,c,Google,4\n"
    )
    assert [row["scale"] for row in exported()] == [10, 10, 5]


@pytest.mark.parametrize(
    ("header", "ratings"),
    [("rating", "2 3 1 2"), ("rating", "5 4 7"), ("rating", "50 40 30"), ("review score", "5 4 4")],
)
def test_a_doubtful_scale_is_asked(import_reviews, header, ratings):
    with pytest.raises(CommandError, match="--scale"):
        import_reviews(
            [{"hotel": "Inn", "text": "Hm", header: rating} for rating in ratings.split()]
        )


def test_columns_that_only_sound_like_sub_ratings_are_left(import_reviews, exported):
    import_reviews("hotel,text,rating,location,rooms,check in\nInn,Good,4/5,Leeds,2,2024-01-01\n")
    assert exported()[0]["sub_ratings"] == {}
    assert "'rooms' is not kept" in " ".join(Import.objects.get().notes)


def test_bare_ratings_of_two_guests_stay_apart_across_files(import_reviews):
    for room in ("Twin", "Suite"):
        assert (
            import_reviews(f"hotel,date,text,rating,room type\nInn,2024-01,,5/5,{room}\n")[
                "created"
            ]
            == 1
        )


def test_a_choice_of_columns_is_remembered_for_its_header_and_organisation(
    import_reviews, exported, rival, run, file
):
    content = "Export of May\nWo;Was;Note;score\nInn;{};4/5;1\n"
    import_reviews(
        content.format("Gut"), "--column=hotel=Wo", "--column=text=Was", "--column=rating=Note"
    )
    import_reviews(content.format("Schön"))
    import_reviews(content.format("Laut"), "--column=rating=")
    assert [(row["text"], row["rating"]) for row in exported()] == [
        ("Gut", 4),
        ("Schön", 4),
        ("Laut", None),
    ]
    with pytest.raises(CommandError, match="header reads 'Wo', 'Was'"):
        run("import_reviews", file(content), "--org=rival")
    with pytest.raises(CommandError, match="no text"):
        import_reviews("Wo;Was\nInn;Gut\n")


@pytest.mark.parametrize(
    ("cells", "read"),
    [
        ({"text": "(Translated by Google) Noisy\n\n(Original)\n很吵"}, "很吵"),
        ({"text": "很吵\n\n(Translated by Google)\nNoisy"}, "很吵"),
        *[
            ({"liked": "Bed", "disliked": word}, "Bed")
            for word in ("Nothing", "N/A", "没有", "No Negative")
        ],
        ({"text": "There are no comments available for this review"}, ""),
        ({"text": "系统默认好评"}, ""),
        ({"text": ""}, ""),
        (
            {"text": "The host canceled this reservation. This is an automated posting."},
            "",
        ),
        ({"text": "The host canceled our first booking."}, "The host canceled our first booking."),
        ({"text": "房间很小 宾馆反馈 2020年1月1日：感谢您的好评"}, "房间很小"),
    ],
)
def test_only_the_guests_own_words_are_scored(import_reviews, exported, cells, read):
    import_reviews([{"hotel": "Inn", "rating": "9/10", **cells}])
    assert Review.objects.get().reading.words.strip() == read
    holds(exported()[0], rating=9, status="pending" if read else "no_text")


@pytest.mark.skipif(not SHARED.exists(), reason="needs the real exports")
@pytest.mark.parametrize(
    ("name", "rows", "rated", "mean", "scale"),
    [
        ("booking-extranet.csv", 58, 58, 7.78, 10),
        ("booking-scrape.csv", 200, 200, 8.15, 10),
        ("booking-515k-semicolon.csv", 200, 200, 8.50, 10),
        ("datafiniti-latin1.csv", 300, 292, 3.98, 5),
        ("chinese-gbk.csv", 310, 0, None, None),
        ("ctrip-page.json", 20, 20, 4.91, 5),
        ("tripadvisor-apify.json", 3, 3, 4, 5),
    ],
)
def test_real_exports(import_reviews, exported, name, rows, rated, mean, scale):
    report = import_reviews((SHARED / "exports" / name).read_bytes(), "--hotel=Inn")
    assert (report["rows"], report["created"], report["problems"]) == (rows, rows, [])
    found = exported()
    ratings = [row["rating"] for row in found if row["rating"] and row["scale"] == scale]
    assert (len(ratings), round(statistics.mean(ratings), 2) if ratings else None) == (rated, mean)
    assert ("zh" in {row["language"] for row in found}) == name.startswith("c")


@pytest.mark.skipif(not SHARED.exists(), reason="needs the real listings")
@pytest.mark.parametrize(
    ("name", "rows", "has"),
    [
        ("barossa-2019", 246, "description amenities price rating"),
        ("barossa-2023", 250, "price rating"),
        ("albany-2026", 250, "description amenities rating"),
        ("bristol-summary", 250, "price"),
        ("geneva-excel", 253, "price rating"),
    ],
)
def test_real_listings(import_listings, lines, name, rows, has):
    report = import_listings((SHARED / f"listings/forms/{name}.csv.gz").read_bytes())
    assert (report["rows"], report["created"], report["problems"]) == (rows, rows, [])
    found = lines("export_listings", "--org=acme", "--market=Town")
    fields = ("description", "amenities", "price", "rating")
    assert [field for field in fields if any(row[field] for row in found)] == has.split()
    assert all(row["id"].isdecimal() and (row["rating"] or 1) <= 5 for row in found)
    assert all(
        statistics.median(ratings) > 4.5
        for ratings in [[r["rating"] for r in found if r["rating"]]]
        if ratings
    )


def test_one_sites_stated_scale_is_not_anothers(import_reviews, exported):
    import_reviews("hotel,text,source,score\nInn,a,Booking.com,8/10\nInn,b,Google\0,4\n")
    assert [row["scale"] for row in exported()] == [10, 5]


def test_a_column_that_numbers_reviews_is_not_their_text(import_reviews, exported):
    import_reviews(
        "Review #,Feedback,Staff,Food,Rating\n1,Good,4/5,x,8/10\n",
        "--hotel=Inn",
        "--column=sub_ratings.service=Staff",
    )
    holds(exported()[0], text="Good", sub_ratings={"service": 8})


def test_row_numbers_do_not_overwrite_last_months_reviews(import_reviews, exported):
    month = "id,hotel,date,text\n1,Inn,2024-{0}-01,One {0}\n2,Inn,2024-{0}-02,Two {0}\n".format
    import_reviews(month("01"))
    import_reviews(month("02"))
    assert len(exported()) == 4
