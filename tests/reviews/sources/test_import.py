import gzip
import json

import pytest
from django.core.management import CommandError
from django.db import connection

from hotelplatform.hotels.models import Hotel
from hotelplatform.intake.columns import reader as source
from hotelplatform.intake.files import limits
from reviews.models import Review

CLEAN = (
    "hotel,date,rating,text\n"
    '湖景酒店,2024-03-05,5,"房间很干净，早餐也不错\n下次还会再来"\n'
    '湖景酒店,2024-03-21,4.5,"Quiet, and a ""king"" bed"\n'
    "Old Inn,2024-04-01,2,前台的服务态度很差，等了很久\n"
)
RESAVED = {
    "gzip": gzip.compress(CLEAN.encode()),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "gbk": CLEAN.encode("gb18030"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "title": "Reviews\n\n" + CLEAN + ",,,\n\n",
    "headers": CLEAN.replace("hotel,date,rating,text", " Hotel Name,REVIEW_DATE,评分,评论内容"),
    "dates": CLEAN.replace("2024-03-05", "5/3/2024").replace("2024-03-21", "21/3/2024"),
    "semicolons": CLEAN.replace(",", ";").replace("Quiet;", "Quiet,").replace("4.5", "4,5"),
}


def counts(report):
    return [report[name] for name in ("rows", "created", "updated", "unchanged", "rejected")]


def test_a_second_import_creates_nothing(import_reviews, exported):
    assert counts(import_reviews(CLEAN)) == [3, 3, 0, 0, 0]
    assert counts(import_reviews(CLEAN)) == [3, 0, 0, 3, 0]
    assert [
        (row["hotel"], row["date"], row["rating"], row["scale"], row["language"], row["text"])
        for row in exported()
    ] == [
        ("湖景酒店", "2024-03-05", 5, 5, "zh", "房间很干净，早餐也不错\n下次还会再来"),
        ("湖景酒店", "2024-03-21", 4.5, 5, "en", 'Quiet, and a "king" bed'),
        ("Old Inn", "2024-04-01", 2, 5, "zh", "前台的服务态度很差，等了很久"),
    ]


@pytest.mark.parametrize("form", RESAVED)
def test_a_resaved_file_holds_the_same_reviews(import_reviews, form):
    import_reviews(CLEAN)
    assert counts(import_reviews(RESAVED[form])) == [3, 0, 0, 3, 0]


@pytest.mark.parametrize("text", ["★Quiet★Central★Garden", "✔️Spa✔️Gym❤️", "Café★★★"])
def test_a_short_file_of_symbols_is_still_utf8(import_reviews, exported, text):
    import_reviews(f"hotel,text\nInn,{text}\n")
    assert exported()[0]["text"] == text


def test_look_alikes_both_stay_and_overlaps_add_nothing(import_reviews):
    head, good = "hotel,date,text\n", "Inn,2024-01-01,Good\n"
    assert counts(import_reviews(head + good * 2)) == [2, 2, 0, 0, 0]
    assert counts(import_reviews(head + "Inn,2024-01-02,Good\n" + good * 2)) == [3, 1, 0, 2, 0]


def test_an_id_updates_only_what_the_file_states(import_reviews, exported):
    import_reviews("id,hotel,rating,text\n1,Inn,4/5,Fine\n1,Lodge,3/5,Other\n")
    assert counts(import_reviews("id,hotel,text\n1,Inn,Edited\n")) == [1, 0, 1, 0, 0]
    assert [(row["text"], row["rating"]) for row in exported()] == [("Edited", 4), ("Other", 3)]


def test_a_row_without_text_keeps_the_stored_text(import_reviews, exported):
    head = "id,hotel,rating,title,text\n"
    import_reviews(head + "1,Inn,4/5,Title,Text\n")
    assert import_reviews(head + "1,Inn,4/5,,\n")["unchanged"] == 1
    import_reviews(head + "1,Inn,4/5,,Rewritten\n")
    assert exported()[0]["text"] == "Rewritten"


def test_look_alikes_from_other_sources_or_stays_are_other_reviews(import_reviews):
    for row in ("Google,2023-01", "Booking,2023-01", "Booking,2024-06"):
        assert import_reviews(f"hotel,text,source,stay date\nInn,Good,{row}\n")["created"] == 1


def test_a_windows_file_with_few_telling_bytes(import_reviews, exported):
    plain = "Inn,The room was clean and the staff were kind to us\n" * 150
    import_reviews(f"hotel,text\n{plain}Inn,We don’t mind\n{plain}".encode("cp1252"))
    assert exported()[150]["text"] == "We don’t mind"


def test_bad_rows_are_rejected_by_number_and_the_rest_import(import_reviews, exported):
    report = import_reviews(
        "id,hotel,text\n"
        '1,Inn,"Two\nlines"\n'
        "2,,No hotel\n"
        "3,Inn,\n"
        "4,Inn,Stray, comma\n"
        "1,Inn,Same id\n"
        '6,Inn,"Unclosed\n'
        '7,Inn,"Null\x00 byte"\n'
        "8.1E+17,Inn,Rounded\n"
        f"9,Inn,{'long ' * 11_000}\n"
        f"10,{'x' * 201},Long name\n"
    )
    assert counts(report) == [10, 2, 0, 0, 8]
    reasons = {problem["row"]: problem["reason"] for problem in report["problems"]}
    expected = {
        3: "hotel's name is missing",
        4: "neither text nor a rating",
        5: "4 cells",
        6: "Row 2 has the same id",
        7: "quotation mark",
        9: "rounded",
        10: "limit is 50,000",
        11: "limit is 200",
    }
    assert reasons.keys() == expected.keys()
    assert all(words in reasons[row] for row, words in expected.items())
    assert [row["text"] for row in exported()] == ["Two\nlines", "Null byte"]


def test_an_unreadable_rating_or_date_is_reported_and_keeps_the_text(import_reviews, exported):
    report = import_reviews("hotel,date,rating,text\nInn,soon,17,Fine\n", "--scale=5")
    [problem] = report["problems"]
    assert (problem["row"], problem["rejected"]) == (2, False)
    assert problem["reason"] == "Cannot read rating '17'. Cannot read date 'soon'."
    assert [(row["text"], row["rating"], row["date"]) for row in exported()] == [
        ("Fine", None, None)
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (gzip.compress(CLEAN.encode() * 400)[:-20], "damaged or cut short"),
        (b"PK\x03\x04" + bytes(50), "damaged or cut short"),
        (bytes(range(256)) * 20, "encoding|no text, liked or disliked column"),
        ("a,b\n1,2\n", "no text, liked or disliked column; its header reads 'a', 'b'"),
        ("text\nGood\n", "--hotel"),
        ('{\n "reviews": []\n}', "no text, liked or disliked column|--hotel"),
        ("hotel,text,rating,score\nInn,Good,4,8\n", "--column rating=HEADER"),
        ("hotel,text,date\nInn,Good,1/2/2024\n", "--date-order"),
        ("hotel,text,rating\nInn,Good,4\n", "--scale"),
    ],
    ids=range(10),
)
def test_an_unreadable_file_changes_nothing(org, run, file, content, message):
    with pytest.raises(CommandError, match=message) as refusal:
        run("import_reviews", file(CLEAN), file(content), "--org=acme")
    assert str(refusal.value).startswith("Cannot read file1. ")
    assert "\n" not in str(refusal.value)
    assert not Hotel.objects.exists()


def test_a_file_past_the_limit_is_refused_while_it_unpacks(import_reviews, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 2_000_000)
    with pytest.raises(CommandError, match="over 2 MB"):
        import_reviews(gzip.compress(bytes(9_000_000)))


@pytest.mark.parametrize(
    ("ratings", "stored"),
    [
        (["5", "4", "1", "0"], [(5, 5), (4, 5), (1, 5), (None, None)]),
        (["7,5", "4", "10"], [(7.5, 10), (4, 10), (10, 10)]),
        (["80", "100"], [(80, 100), (100, 100)]),
        (["4/5", "8 / 10", "FIVE"], [(4, 5), (8, 10), (5, 5)]),
        (["5/5 Excellent", "4.5分", "N/A"], [(5, 5), (4.5, 5), (None, None)]),
        (["5", "4", "3", "99", "-1"], [(5, 5), (4, 5), (3, 5), (None, None), (None, None)]),
        (["5"] * 30 + ["7"], [(5, 5)] * 30 + [(None, None)]),
    ],
)
def test_ratings_keep_their_scale(import_reviews, ratings, stored):
    import_reviews([{"hotel": "Inn", "text": "Fine", "rating": rating} for rating in ratings])
    assert list(Review.objects.order_by("pk").values_list("rating", "scale")) == stored


def test_named_columns_and_hotel(import_reviews, exported):
    options = ("--hotel=Inn", "--scale=10", "--column=liked=Up", "--column=disliked=Down")
    import_reviews("Up,Down,score\nThe view,No Negative,4\n,Nothing,9\n", *options)
    assert [(row["hotel"], row["text"], row["scale"], row["status"]) for row in exported()] == [
        ("Inn", "The view\nNo Negative", 10, "pending"),
        ("Inn", "Nothing", 10, "no_text"),
    ]


def test_a_header_named_text_can_be_given_to_another_field(import_reviews, exported):
    import_reviews("hotel,text,body\nInn,Short,Long\n", "--column=title=text", "--column=text=body")
    assert exported()[0]["text"] == "Short\nLong"


def test_naming_a_hotel_does_not_merge_a_file_of_several(import_reviews, exported):
    import_reviews("hotel,text\nA,One\nB,Two\n,Three\n", "--hotel=C")
    assert [row["hotel"] for row in exported()] == ["A", "B", "C"]


@pytest.mark.skipif(connection.vendor != "postgresql", reason="needs TEST_DATABASE_URL")
def test_postgres_learns_how_far_an_import_has_grown(import_reviews, monkeypatch):
    monkeypatch.setattr(source, "BATCH_ROWS", 2)
    import_reviews("hotel,text\n" + "".join(f"Inn,Stay number {n}\n" for n in range(300)))
    reviews = Review.objects.of(Hotel.objects.get().organisation)
    [explained] = json.loads(reviews.explain(format="json"))
    assert explained["Plan"]["Plan Rows"] >= 150
