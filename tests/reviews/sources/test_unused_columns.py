"""What a file holds is imported, asked about or named in a note. The reviews are synthetic."""

import pytest
from django.core.management import CommandError

from hotelplatform.intake.models import Import
from tests.reviews.sources.test_columns import DATES, GUESTS, INN, RATINGS, TEXTS, table

SHORT = ["Lovely stay.", "Too noisy!", "Very clean rooms.", "Cold shower, sadly."]


@pytest.mark.parametrize("texts", [TEXTS, SHORT])
@pytest.mark.parametrize("header", ["The guest says", "Voix du client", "お客様より"])
def test_sentences_under_a_header_that_says_guest_are_the_text(
    import_reviews, exported, header, texts
):
    import_reviews(table(hotel=INN, guest=GUESTS, rating=RATINGS, **{header: texts}))
    assert [row["text"] for row in exported()] == texts


def test_an_empty_text_column_beside_sentences_is_a_question(import_reviews, exported):
    content = table(hotel=INN, rating=RATINGS, comment=[""] * 4, voice=TEXTS)
    with pytest.raises(CommandError, match=r"text could be 'voice'.* or 'comment' \(empty\)"):
        import_reviews(content)
    import_reviews(content, "--column=text=voice")
    assert [row["text"] for row in exported()] == TEXTS


@pytest.mark.parametrize(
    ("columns", "note"),
    [
        ({"How was it?": ["Very satisfied", "Dissatisfied", "Neutral", "Satisfied"]}, "in words"),
        ({"Stay": ["Excellent", "Poor", "Very good", "Average"]}, "in words"),
        ({"Guests score": RATINGS, "rating": [""] * 4}, "use --column rating=HEADER"),
        ({"Collected": DATES, "date": [""] * 4}, "use --column date=HEADER"),
    ],
)
def test_an_unused_column_of_ratings_or_dates_is_named(import_reviews, columns, note):
    import_reviews(table(hotel=INN, text=TEXTS, **columns))
    header = next(iter(columns))
    assert any(header in text and note in text for text in Import.objects.get().notes)


def test_turkish_in_its_windows_encoding(import_reviews, exported):
    text = "Kahvaltı soğuktu ama çalışanlar yardımseverdi."
    import_reviews(table(hotel=["Yıldız Otel"], text=[text]).encode("cp1254"))
    assert [(row["hotel"], row["text"]) for row in exported()] == [("Yıldız Otel", text)]


def test_a_spreadsheets_error_is_no_rating(import_reviews, exported):
    report = import_reviews(table(hotel=INN, text=TEXTS, rating=["#DIV/0!", 9, 8, 10]))
    assert [row["rating"] for row in exported()] == [None, 9, 8, 10]
    assert "#DIV/0!" in report["problems"][0]["reason"]


def test_equal_ratings_that_state_their_scale_are_the_guests(import_reviews, exported):
    parts = {"staff": [1] * 4, "food": [1, 2.5] * 2}
    import_reviews(table(hotel=INN, text=TEXTS, rating=["7.125/10"] * 4, **parts))
    assert {(row["rating"], row["scale"]) for row in exported()} == {(7.125, 10)}
