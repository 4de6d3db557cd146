import csv
import io
import zipfile
from itertools import count

import pytest
from django.core.management import CommandError
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hotelplatform.accounts.services import create_organisation
from hotelplatform.sample.market import sample_listings
from reviews.models import Review

FORMATS = ("csv", "xlsx", "jsonl")
PIECES = [
    "=1+1",
    "'",
    "-",
    "@",
    '"',
    ",",
    ";",
    "\n",
    "\t",
    " ",
    "好",
    "é😀",
    "_x000D_",
    "\x07",
    "<r>",
    "</r>",
    "007",
    "1.125",
    "N/A",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)
DATES = st.sampled_from(["", "2024-03", "2024-03-01"])
REVIEWS = st.fixed_dictionaries(
    {
        "hotel": TEXTS.map(lambda text: f"{text}Inn"),
        "id": st.sampled_from(["", "", "888087123456789012", "007", "-5"]),
        "rating": st.sampled_from(["1/5", "7.125/10", "80%"]),
        "date": DATES,
        "stay date": DATES,
        "staff": st.sampled_from(["", "1"]),
        "food": st.sampled_from(["1", "2.5"]),
        **dict.fromkeys(
            ["source", "title", "text", "liked", "disliked", "reply", "room type"], TEXTS
        ),
    }
)
NUMBERS = count()


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(REVIEWS, min_size=3, max_size=12))
def test_reviews_import_back_unchanged(db, run, lines, file, tmp_path, rows):
    def new_organisation():
        return f"--org={create_organisation(f'org{next(NUMBERS)}').slug}"

    home = new_organisation()
    run("import_reviews", file(rows + rows[:1]), home)
    original = lines("export_reviews", home)
    for form in FORMATS:
        run("export_reviews", home, f"--output={tmp_path}/out.{form}")
        [again] = lines("import_reviews", tmp_path / f"out.{form}", home, "--json")
        assert (again["rows"], again["unchanged"]) == (len(original), len(original))
        run("import_reviews", tmp_path / f"out.{form}", elsewhere := new_organisation())
        assert lines("export_reviews", elsewhere) == original


@pytest.mark.parametrize("form", FORMATS)
def test_listings_import_back_unchanged(import_listings, run, lines, tmp_path, form):
    odd = {
        "id": "888087123456789012",
        "name": "=1+1",
        "price": "85.1250",
        "latitude": -33.477821350097656,
    }
    more = {
        "last_review": "2024-01-02",
        "instant_bookable": "f",
        "bathrooms": 0,
        "host_response_rate": "1%",
    }
    import_listings([*sample_listings(5), odd | more | {"amenities": ['55" TV, flat', "空调"]}])
    run("export_listings", "--org=acme", "--market=Town", f"--output={tmp_path}/out.{form}")
    assert import_listings((tmp_path / f"out.{form}").read_bytes())["unchanged"] == 6
    run("import_listings", tmp_path / f"out.{form}", "--org=acme", "--market=Copy")
    town, copy = (lines("export_listings", "--org=acme", f"--market={n}") for n in ("Town", "Copy"))
    assert town == copy
    assert (town[-1]["price"], town[-1]["instant_bookable"]) == (85.125, False)


def test_reviews_posted_with_no_id_import_back_unchanged(org, import_reviews, partner, run):
    import_reviews("hotel,text\nInn,Good\n")
    for _ in range(2):
        posted = {"hotel": Review.objects.first().hotel_id, "text": "Good"}
        assert partner(org).post("/api/v1/reviews/", posted, "application/json").status_code == 201
    assert import_reviews(run("export_reviews", "--org=acme"))["unchanged"] == 3


def test_downloads_have_scores_and_no_formulas(org, import_reviews, run, login):
    formula = '=HYPERLINK("http://example.com","The staff were lovely")'
    import_reviews([{"hotel": "@Inn", "text": formula}, {"hotel": "Other", "text": "Bad"}])
    run("score")
    address = f"/hotels/{Review.objects.earliest('pk').hotel_id}/export/?format="
    browser = login(org, "viewer")
    [row] = csv.DictReader(io.StringIO(browser.get(address + "csv").getvalue().decode("utf-8-sig")))
    assert (row["hotel"], row["body"], row["status"]) == ("'@Inn", f"'{formula}", "scored")
    assert 0 <= float(row["positive"]) <= 1
    workbook = zipfile.ZipFile(io.BytesIO(browser.get(address + "xlsx").getvalue()))
    sheet = workbook.read("xl/worksheets/sheet1.xml").decode()
    assert "<t>=HYPERLINK" in sheet
    assert "<f>" not in sheet
    assert browser.get(address + "exe").status_code == 404


def test_a_text_too_long_for_excel_is_not_cut(import_reviews, run, tmp_path):
    import_reviews([{"hotel": "Inn", "text": "long " * 7000}])
    (earlier := tmp_path / "out.xlsx").write_text("earlier")
    with pytest.raises(CommandError, match="too long for an Excel cell"):
        run("export_reviews", "--org=acme", f"--output={earlier}")
    assert earlier.read_text() == "earlier"
