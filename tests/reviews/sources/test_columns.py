"""Layouts that no list of headers names. The reviews here are synthetic."""

import csv
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from hotelplatform.intake.models import Import
from tests.packing import xlsx

TEXTS = [
    "The lift was slow, but the bed was wonderful.",
    "Nobody cleaned the bathroom for three days.",
    "A calm place with a generous breakfast.",
    "We could hear the street all night.",
]
DATES = ["2025-03-14", "2025-03-18", "2025-04-02", "2025-04-21"]
EARLIER = ["2025-03-11", "2025-03-15", "2025-03-29", "2025-04-17"]
RATINGS = [5, 2, 4, 3]
GUESTS = ["Anna de Vries", "Jon Smith", "Li Wei", "Maria da Silva"]
REPLIES = ["Dear Anna, thank you for your review.", "Dear Jon, we are sorry to read this.", "", ""]
GERMAN = ["Der Aufzug war langsam.", "Niemand hat geputzt.", "Ein ruhiger Ort.", "Es war zu laut."]
JAPANESE = [
    "部屋が広くて快適でした。",
    "掃除が行き届いていない。",
    "朝食がおいしかった",
    "夜はうるさかったです。",
]
ROOMS, NIGHTS, INN = [101, 214, 7, 305], [1, 2, 1, 4], ["Larch Hotel"] * 4
LINKS = [f"https://example.com/r/{number}" for number in range(4)]


def rows_of(columns):
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def as_csv(rows):
    csv.writer(out := io.StringIO()).writerows(rows)
    return out.getvalue()


def table(**columns):
    return as_csv(rows_of(columns))


def each(make):
    return [make(*review) for review in zip(TEXTS, DATES, RATINGS, strict=True)]


UNNAMED = {"a": GUESTS, "b": INN, "c": ROOMS, "d": EARLIER, "e": DATES, "f": NIGHTS}
UNNAMED |= {"g": RATINGS, "h": REPLIES, "i": TEXTS, "j": LINKS}
GERMAN_PMS = {"Gastname": GUESTS, "Betrieb": INN, "Zimmer": ROOMS, "Anreise": EARLIER}
GERMAN_PMS |= {"Bewertet am": DATES, "Nächte": NIGHTS, "Sauberkeit": [4, 1, 5, 3]}
GERMAN_PMS |= {"Gesamtnote": RATINGS, "Freitext": TEXTS, "Antwort des Hotels": REPLIES}
PLAIN = rows_of({"hotel": INN, "date": DATES, "rating": RATINGS, "text": TEXTS})
LAYOUTS = {
    "no telling header": table(**UNNAMED),
    "no header": as_csv(rows_of(UNNAMED)[1:]),
    "German": table(**GERMAN_PMS),
    "a report's heading and totals": xlsx(
        Info=[["Hinweis", "Inhalt"], ["Quelle", "Aus dem Gästebuch des Hauses."]],
        Daten=[
            ["Hotel", "Larch Hotel"],
            ["Zeitraum", "2025"],
            [],
            *rows_of(GERMAN_PMS),
            ["Durchschnitt", "", "", "", "", 2, 3.25, 3.5],
        ],
    ),
    "a translation": table(otel=INN, tarih=DATES, puan=RATINGS, yorum_çevirisi=GERMAN, yorum=TEXTS),
    "an original": table(hotel=INN, date=DATES, rating=RATINGS, text=GERMAN, original_text=TEXTS),
    "publish_date": table(
        hotel=INN, scraped_at=DATES[::-1], publish_date=DATES, rating=RATINGS, text=TEXTS
    ),
    "a hotel's class and average": table(
        hotel=INN, stars=[4] * 4, rating=[4.3] * 4, given=RATINGS, date=DATES, text=TEXTS
    ),
    "a hotel's id and the export's time": table(
        id=[77] * 4, hotel=INN, timestamp=[DATES[3]] * 4, posted_on=DATES, stars=RATINGS, text=TEXTS
    ),
    "a translation named by its language": table(
        hotel=INN, date=DATES, rating=RATINGS, voice_de=GERMAN, voice=TEXTS
    ),
    "a form's questions": table(
        **{
            "Sent": DATES,
            "Your name": GUESTS,
            "Business or leisure?": ["Business", "Leisure"] * 2,
            "Which of our houses?": INN,
            "Score out of 5": RATINGS,
            "Please explain your answer, or what we could improve": TEXTS,
        }
    ),
    "a survey": as_csv(
        [
            ["Q0", "End Date", "Q1", "Q2", "Q3"],
            ["Property", "", "Nights", "Overall, how satisfied were you?", "Open-Ended Response"],
            *rows_of({"p": INN, "d": DATES, "n": NIGHTS, "r": RATINGS, "t": TEXTS})[1:],
        ]
    ),
    "subtotals": as_csv(
        [*PLAIN[:3], ["Larch Hotel Total", "", 7, ""], *PLAIN[3:], ["Ø", "", 3.67, ""]]
    ),
    "hosts": as_csv(
        [
            [*PLAIN[0], "reviewer_role"],
            *([*row, "guest"] for row in PLAIN[1:]),
            ["Larch Hotel", DATES[0], 5, "They left the flat tidy.", "host"],
        ]
    ),
    "beside photos": json.dumps(
        {
            "venue": {"name": "Larch Hotel", "score": 4.4, "about": "A small house by the lake."},
            "photos": [{"id": n, "title": "Pool", "text": "The pool"} for n in range(9)],
            "items": each(lambda t, d, r: {"msg": t, "meta": {"sent": d}, "mark": {"value": r}}),
        }
    ),
    "keyed by id": json.dumps(
        {
            f"r-{n}00": review
            for n, review in enumerate(
                each(lambda t, d, r: {"hotel": INN[0], "said": t, "on": d, "stars": r})
            )
        }
    ),
    "questions and answers": json.dumps(
        {
            "responses": each(
                lambda text, date, rating: {
                    "submitted_at": date,
                    "answers": [
                        {"question": "Which hotel?", "answer": INN[0]},
                        {"question": "Rate your stay", "answer": rating},
                        {"question": "Tell us more", "answer": text},
                    ],
                }
            )
        }
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_guests_reviews(import_reviews, exported, layout):
    assert import_reviews(LAYOUTS[layout])["problems"] == []
    found = [(r["hotel"], r["body"], r["date"], r["rating"], r["scale"]) for r in exported()]
    assert found == list(zip(INN, TEXTS, DATES, RATINGS, [5] * 4, strict=True))


def test_a_guessed_column_does_not_split_the_named_hotel(import_reviews, exported):
    verdicts = ["Good", "Poor", "Good", "Good"]
    import_reviews(
        table(text=TEXTS, Accommodation=verdicts, Business_trip=["Work", "Fun"] * 2), "--hotel=Inn"
    )
    assert {row["hotel"] for row in exported()} == {"Inn"}


def test_a_script_without_spaces(import_reviews, exported):
    names = ["山田太郎", "佐藤花子", "鈴木一郎", "田中美咲"]
    import_reviews(table(甲=names, 乙=JAPANESE, 丙=DATES, 丁=RATINGS), "--hotel=Inn")
    assert [row["body"] for row in exported()] == JAPANESE


def test_positive_and_negative_are_the_boxes(import_reviews, exported):
    import_reviews(table(hotel=INN[:2], Positive=["Bed", "View"], Negative=["Lift", ""]))
    assert [(r["liked"], r["disliked"]) for r in exported()] == [("Bed", "Lift"), ("View", "")]


def test_what_the_values_leave_open_is_asked_with_samples(import_reviews):
    with pytest.raises(CommandError, match=r"could be 'a' \(The lift was.*or 'b' \(Der Aufzug"):
        import_reviews(table(hotel=INN, a=TEXTS, b=GERMAN))


def test_names_links_and_replies_are_no_text(import_reviews):
    with pytest.raises(CommandError, match="no text"):
        import_reviews(table(hotel=INN, a=GUESTS, b=LINKS, c=REPLIES, rating=RATINGS))


def test_a_hotels_average_alone_is_no_rating(import_reviews, exported):
    import_reviews(table(hotel=INN, rating=[4.3] * 4, text=TEXTS))
    assert {row["rating"] for row in exported()} == {None}


def test_a_file_sorted_by_rating_keeps_them(import_reviews, exported):
    import_reviews(
        "hotel,stars,text\n" + "".join(f"Inn,{1 + n // 60 // 4},N{n}\n" for n in range(250))
    )
    assert {row["rating"] for row in exported()} == {1, 2}


@pytest.mark.parametrize(
    ("header", "ratings", "stored"),
    [
        ("rating", ["5", "4", "3", "3 months ago"], [(5, 5), (4, 5), (3, 5), (None, None)]),
        ("rating", ["0/10", "Scored 9.0 9.0"], [(0, 10), (9, 10)]),
        ("score", ["9", "0", "8"], [(9, 10), (0, 10), (8, 10)]),
        ("Score (1-10)", ["4", "5", "4"], [(4, 10), (5, 10), (4, 10)]),
    ],
)
def test_ratings(import_reviews, exported, header, ratings, stored):
    import_reviews([{"hotel": "Inn", "text": "Fine", header: rating} for rating in ratings])
    assert [(row["rating"], row["scale"]) for row in exported()] == stored


@pytest.mark.parametrize(
    ("hotel", "header", "scale"),
    [("Inn", "score", 10), ("Inn", "rating", 5), ("Other", "score", 5)],
)
def test_the_scale_of_a_hotels_earlier_import(import_reviews, exported, hotel, header, scale):
    import_reviews("hotel,text,score\nInn,a,9\nInn,b,8\nInn,c,10\n")
    import_reviews(f"hotel,text,{header}\n{hotel},d,4\n{hotel},e,5\n{hotel},f,4\n")
    assert exported()[-1]["scale"] == scale


def test_a_sites_earlier_scale_is_found_in_any_letter_case(import_reviews, exported):
    header = "hotel,source,text,score\n"
    import_reviews(f"{header}Inn,Островок,a,9\nInn,Островок,b,8\nInn,Островок,c,10\n")
    import_reviews(f"{header}Inn,ОСТРОВОК,d,4\nInn,ОСТРОВОК,e,5\nInn,ОСТРОВОК,f,4\n")
    assert [row["scale"] for row in exported()] == [10] * 6


def test_holidaycheck_rates_out_of_six(import_reviews, exported):
    import_reviews("hotel,source,text,rating\nInn,HolidayCheck,a,6\nInn,HolidayCheck,b,5.5\n")
    assert {row["scale"] for row in exported()} == {6}


@pytest.mark.parametrize(("column", "cell"), [("", ""), (",rating", ",")])
def test_sub_ratings_need_no_overall_rating(import_reviews, exported, column, cell):
    import_reviews(f"hotel,text,staff,food{column}\nInn,Fine,9,8{cell}\nInn,,7,10{cell}\n")
    assert [(row["rating"], row["scale"], row["sub_ratings"]) for row in exported()] == [
        (None, 10, {"service": 9, "food": 8}),
        (None, 10, {"service": 7, "food": 10}),
    ]


def test_sub_ratings_keyed_by_number(import_reviews, exported):
    parts = {"0": {"name": "RATE_VALUE", "value": 3}, "1": {"name": "Cleanliness", "value": 5}}
    review = {"published_date": DATES[0], "rating_image_url": "", "location_id": 9, "rating": 4}
    page = {"data": [review | {"text": TEXTS[0], "subratings": parts}]}
    import_reviews(json.dumps(page), "--hotel=Inn")
    assert exported()[0]["sub_ratings"] == {"value": 3, "cleanliness": 5}


def test_rows_whose_ids_a_spreadsheet_rounded_are_kept(import_reviews):
    assert import_reviews(table(id=["1.15E+18"] * 4, hotel=INN, text=TEXTS))["created"] == 4


def test_too_many_columns_are_named_as_the_cause(import_reviews):
    with pytest.raises(CommandError, match="2,001 columns"):
        import_reviews("text" + ",x" * 2000 + "\nFine" + ",1" * 2000)


@pytest.fixture
def preview(org, login):
    browser = login(org)

    def preview(content):
        form = {"organisation": "acme", "file": SimpleUploadedFile("a.csv", content)}
        address = browser.post("/reviews/import/", form).url
        return browser.get(address), lambda answers: browser.post(address, answers, follow=True)

    return preview


def test_the_preview_asks_in_its_own_words_and_takes_either_answer(preview):
    page, answer = preview(b"hotel,text,rating,score\nInn,Good,4/5,7/10\n")
    assert "Choose with the “Rating” menu." in page.text
    assert "--column" not in page.text
    [question] = page.context["form"].questions()
    assert [value for value, _ in question.field.widget.choices][:3] == ["", "=rating", "=score"]
    assert answer({"column.rating": "=rating"}).context["preview"].rows[0]["Rating"] == "4/5"


def test_the_preview_keeps_chosen_columns_when_the_encoding_changes(preview):
    _, answer = preview("hotel,Первое,Второе\nInn,Чисто,Тихо\n".encode("cp1251"))
    garbled = "Второе".encode("cp1251").decode("cp1252")
    answer({"encoding": "cp1252"})
    page = answer({"encoding": "cp1251", "column.text": f"={garbled}"})
    assert page.context["preview"].rows[0]["Text"] == "Тихо"
    page = answer({"encoding": "utf_8", "column.text": "=Второе"})
    assert 'name="column.text" value="=Второе"' in page.text
    assert Import.objects.get().options["columns"] == {"text": "Второе"}
