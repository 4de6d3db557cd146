"""Workbooks, JSON and archives, and the limits on them."""

import datetime as dt
import gzip
import io
import json
from contextlib import suppress

import pytest
from django.core.management import CommandError

from hotelplatform.intake.columns.opening import open_tables
from hotelplatform.intake.columns.options import Options
from hotelplatform.intake.columns.report import Report
from hotelplatform.intake.files import limits, text
from mlcore.errors import UserError
from reviews.models import Review
from reviews.sources.files.reader import LAYOUT
from tests.packing import xls, xlsx, zipped

HEADER = ["id", "hotel", "date", "rating", "text"]
ROWS = [
    [101, "湖景酒店", dt.date(2024, 3, 5), 5, "房間很乾淨，早餐也不錯\n下次還會再來"],
    [102, "湖景酒店", dt.date(2024, 3, 6), 4.5, "=Quiet, and a bed"],
    [103, "Old Inn", dt.date(2024, 4, 1), 2, "櫃檯的服務態度很差，等了很久"],
]
OBJECTS = json.loads(json.dumps([dict(zip(HEADER, row, strict=True)) for row in ROWS], default=str))
CSV = "\n".join(",".join(f'"{cell}"' for cell in row) for row in [HEADER, *ROWS])
BY_HOTEL = [
    {
        "name": name,
        "id": 1,
        "rating": 3,
        "reviews": [
            {key: value for key, value in review.items() if key != "hotel"} for review in reviews
        ],
    }
    for name, reviews in (("湖景酒店", OBJECTS[:2]), ("Old Inn", OBJECTS[2:]))
]
FORMS = {
    "big5": CSV.encode("big5"),
    "xlsx": xlsx(One=[HEADER, *ROWS]),
    "xlsx with a title": xlsx(
        One=[[], ["", "Our reviews"], [], *(["", *row] for row in [HEADER, *ROWS])]
    ),
    "sheets": xlsx(
        Summary=[["Month", "Reviews"], ["May", 20]],
        Lake=[HEADER, *ROWS[:2]],
        Empty=[],
        Inn=[HEADER, ROWS[2]],
    ),
    "xls": xls([HEADER, *ROWS]),
    "array": json.dumps(OBJECTS),
    "indented": json.dumps(OBJECTS, indent=2).encode("utf-16"),
    "wrapped": json.dumps(
        {"status": "ok", "filters": [{"id": 1}], "data": {"items": OBJECTS}}, indent=1
    ),
    "a page a line": "".join(json.dumps({"reviews": [review]}) + "\n" for review in OBJECTS),
    "objects in a row": "".join(json.dumps(review, indent=1) for review in OBJECTS),
    "lists side by side": json.dumps({"page 1": OBJECTS[:1], "page 2": OBJECTS[1:]}),
    "under their hotels": json.dumps(BY_HOTEL),
    "with replies": json.dumps(
        [review | {"replies": [{"id": 9, "text": "Thanks"}]} for review in OBJECTS]
    ),
    "beside replies": json.dumps({"reviews": OBJECTS, "responses": [OBJECTS[0] | {"id": 9}]}),
    "texts in lists": json.dumps(
        [review | {"text": review["text"].split("\n")} for review in OBJECTS]
    ),
    "zip in a zip": zipped({"a.zip": zipped({"a.csv": CSV})}),
    "zip": zipped(
        {
            "a/1.xlsx": xlsx(One=[HEADER, ROWS[0]]),
            "a/2.json.gz": gzip.compress(json.dumps(OBJECTS[1:]).encode()),
            "__MACOSX/a/._1.xlsx": b"\0\5\x16\7",
            "README.txt": "Your export.\nContent\nAll reviews",
            "photo.jpg": b"\xff\xd8",
        }
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_holds_the_same_reviews(import_reviews, form):
    import_reviews(CSV)
    report = import_reviews(FORMS[form])
    assert (report["rows"], report["unchanged"], report["problems"]) == (3, 3, [])


def test_a_workbooks_rows_keep_their_numbers_and_a_rounded_id_is_refused(import_reviews):
    rows = [[], HEADER, ROWS[0], [], [888087123456789012, *ROWS[1][1:]]]
    [problem] = import_reviews(xlsx(One=rows), "--scale=5")["problems"]
    assert (problem["row"], "rounded" in problem["reason"]) == (5, True)


def test_naming_a_hotel_does_not_merge_sheets_that_name_theirs(import_reviews, exported):
    import_reviews(xlsx(Lake=[HEADER, ROWS[0]], Inn=[HEADER, ROWS[2]]), "--hotel=X", "--scale=5")
    assert [row["hotel"] for row in exported()] == ["湖景酒店", "Old Inn"]


def test_a_damaged_json_line_costs_only_itself(import_reviews):
    report = import_reviews(
        '{"id": 1, "hot\n' + "".join(json.dumps(review) + "\n" for review in OBJECTS) + "7\n"
    )
    assert (report["created"], [problem["row"] for problem in report["problems"]]) == (3, [1, 5])


def test_the_encoding_is_told_from_text_far_into_the_file(import_reviews, exported, monkeypatch):
    monkeypatch.setattr(text, "SAMPLE_BYTES", 100)
    import_reviews(
        ("hotel,text\n" + "Inn,Good\n" * 50 + "Inn,房间很干净，早餐也不错\n").encode("gbk")
    )
    assert exported()[-1]["text"] == "房间很干净，早餐也不错"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps(OBJECTS, indent=1)[:-30], "not valid JSON.*line"),
        ("[" * 100_000, "nested over 32"),
        ('{"a":' * 40 + "1" + "}" * 40, "nested over 32"),
        (xlsx(One=[HEADER, *ROWS])[:-40], "damaged or cut short"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged or huge workbook"),
        (xlsx(One={0: HEADER, 900_000: [None] * 100 + ["far"]}), "of memory"),
        (xlsx(One=[]), "empty"),
        (xlsx(One=[HEADER, ROWS[0], [1, "Inn", "21/04/2024", "4/5", "Good"]]), "swapped"),
        ("hotel,text\nInn,Très\nInn,Déjà\nInn,Café".encode()[:-1], "not utf_8"),
        ("hotel,date,text\nInn,5-10-2024,Good\n", "--date-order"),
        (zipped({"photo.jpg": "x"}), "holds no CSV"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"text")))), "within archives"),
        (
            zipped({"good.csv": CSV, "cut.json": '[{"text": "a"},\n{"te'}),
            "cut.json. It is not valid",
        ),
        (",".join(map(str, range(3000))), "2,000 columns|no text"),
    ],
    ids=range(14),
)
def test_an_unreadable_file_is_named_and_changes_nothing(import_reviews, content, message):
    with pytest.raises(CommandError, match=message):
        import_reviews(content)
    assert not Review.objects.exists()


@pytest.mark.parametrize(
    ("limit", "value", "content", "message"),
    [
        ("MAX_LINES", 9, CSV + "\n" * 9, "over 9 lines"),
        ("MAX_ROWS", 2, CSV, "over 2 rows"),
        (
            "MAX_BYTES",
            10**6,
            zipped({"a.csv": bytes(600_000), "b.csv": bytes(600_000)}),
            "over 1 MB",
        ),
        ("MAX_PARTS", 1, zipped({"a.csv": CSV, "b.csv": CSV}), "over 1 files"),
        ("MAX_LINE_CHARACTERS", 30, CSV, "over 30 characters"),
        ("MAX_JSON_CHARACTERS", 99, json.dumps(OBJECTS), "over 99 characters"),
        ("MAX_JSON_CHARACTERS", 99, json.dumps(OBJECTS, indent=1), "over 99 characters"),
    ],
    ids=range(7),
)
def test_limits(import_reviews, monkeypatch, limit, value, content, message):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(CommandError, match=message):
        import_reviews(content)
    assert not Review.objects.exists()


def test_any_damaged_byte_of_a_zip_gives_rows_or_a_message():
    whole = zipped({"é.csv": CSV})
    for at in range(len(whole)):
        damaged = io.BytesIO(whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :])
        with (
            suppress(UserError),
            open_tables([("a", damaged)], LAYOUT, Options(), Report()) as [table],
        ):
            assert len(list(table.rows())) == 3
