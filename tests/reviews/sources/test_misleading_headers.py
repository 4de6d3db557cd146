"""Files whose headers say little, or point to the wrong column. The reviews are synthetic."""

import pytest
from django.core.management import CommandError

from hotelplatform.intake.models import Import
from tests.packing import xlsx
from tests.reviews.sources.test_columns import (
    DATES,
    EARLIER,
    GERMAN,
    INN,
    RATINGS,
    TEXTS,
    as_csv,
    rows_of,
)

HIGH, VOTES = [4, 5, 3, 4], [0, 3, 0, 4]
LATER = ["2025-03-16", "2025-03-19", "2025-04-05", "2025-04-22"]
REVIEWS = {"Betrieb": INN, "Datum": DATES, "Note": RATINGS, "Freitext": TEXTS}


def table(columns):
    return as_csv(rows_of(columns))


@pytest.mark.parametrize(
    ("header", "other", "figures"),
    [
        ("On a scale of 1 to 5, where do we stand?", "How many came with you?", HIGH),
        ("How was your time with us?", "How would you rate the pool?", HIGH),
        ("Overall rating for this year's stay", "Wifi score", HIGH),
        ("Given our service, would you recommend us?", "Nights", HIGH),
        ("given_rating", "user_avg_rating", HIGH),
        ("Rate us", "How was the booking process?", HIGH),
        ("ratingOverall", "totalFeedbacks", HIGH),
        ("Number of stars", "Number of guests", HIGH),
        ("Smiley", "Overall applause", VOTES),
    ],
)
def test_the_rating_is_told_from_counts_and_parts(import_reviews, exported, header, other, figures):
    import_reviews(table({"hotel": INN, other: figures, header: RATINGS, "text": TEXTS}))
    assert [row["rating"] for row in exported()] == RATINGS


@pytest.mark.parametrize(
    ("header", "other", "days"),
    [
        ("Responded at", "Email sent at", EARLIER),
        ("Date written", "Moderated at", LATER),
        ("Filled in", "Processed", LATER),
        ("Data", "Caricato il", LATER),
    ],
)
def test_the_date_is_told_from_the_hotels_own(import_reviews, exported, header, other, days):
    import_reviews(table({"hotel": INN, other: days, header: DATES, "text": TEXTS}))
    assert [row["date"] for row in exported()] == DATES


def test_a_plain_date_does_not_silently_beat_the_reviews(import_reviews):
    with pytest.raises(CommandError, match=r"date could be 'Date'.* or 'Review submitted'"):
        import_reviews(
            table({"hotel": INN, "Date": EARLIER, "Review submitted": DATES, "text": TEXTS})
        )


SUMMARIES = {
    "labels and figures": [["Anzahl Bewertungen", 4], ["Mittlere Note", 3.5], ["Unser Ziel", 4]],
    "a usual name as a label": [["Reviews", 4], ["Average score", 3.5], ["Our target", 4]],
    "by topic": [["Feedback topic", "Score"], ["Slow lift", 3], ["Street noise", 2]],
    "by hotel": [["Hotel", "Reviews", "Average rating"], [INN[0], 4, 3.5]],
    "by month": [["Month", "Comments", "Rating"], ["2025-03", 2, 3.5], ["2025-04", 2, 3.5]],
}


@pytest.mark.parametrize("summary", SUMMARIES)
def test_a_summary_sheet_is_passed_over(import_reviews, exported, summary):
    import_reviews(xlsx(First=SUMMARIES[summary], Second=rows_of(REVIEWS)))
    assert [row["text"] for row in exported()] == TEXTS


def test_a_sheet_of_short_reviews_is_no_summary(import_reviews):
    header = ["Betrieb", "Note", "Freitext"]
    sheets = {
        "Long": [header, *map(list, zip(INN, RATINGS, TEXTS, strict=True))],
        "Short": [
            header,
            [INN[0], 5, "Sehr gut"],
            [INN[0], 4, "Zu laut"],
            [INN[0], 2, "Zu alt"],
        ],
    }
    assert import_reviews(xlsx(**sheets))["created"] == 7


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Kohta", ["Casa Marisol"] * 4),
        ("甲", ["湯の里ささら"] * 4),
        ("Site", ["Quayside", "Larches"] * 2),
        ("Location", ["Quayside", "Larches"] * 2),
    ],
)
def test_recurring_names_are_the_hotels_if_nothing_else_is(import_reviews, exported, header, names):
    labels = {"a": ["Young couple", "Family"] * 2, "b": ["Lisbon"] * 4}
    import_reviews(table({**labels, header: names, "text": TEXTS}))
    assert sorted(row["hotel"] for row in exported()) == sorted(names)


def test_of_two_columns_of_names_the_user_chooses(import_reviews, exported):
    content = table({"a": ["Casa Marisol"] * 4, "b": ["New York", "San Diego"] * 2, "text": TEXTS})
    with pytest.raises(CommandError, match=r"hotel could be 'a' \(Casa Marisol\) or 'b' \(New"):
        import_reviews(content)
    import_reviews(content, "--hotel=Inn")
    assert {row["hotel"] for row in exported()} == {"Inn"}


def test_plain_comments_do_not_silently_beat_the_guests(import_reviews):
    with pytest.raises(CommandError, match=r"text could be 'Comments'.* or 'Guest feedback'"):
        import_reviews(table({"hotel": INN, "Comments": GERMAN, "Guest feedback": TEXTS}))


def test_sentences_that_are_left_out_are_named(import_reviews):
    import_reviews(table({"hotel": INN, "text": GERMAN, "And what else?": TEXTS}))
    assert any("'And what else?'" in note for note in Import.objects.get().notes)


def test_a_footer_does_not_make_the_date_a_replys(import_reviews, exported):
    rows = rows_of({"Ref": [71, 85, 92, 99], "hotel": INN, "Response date": DATES, "Words": TEXTS})
    import_reviews(as_csv([*rows, ["For managers only", "", "", ""]]))
    assert [row["date"] for row in exported()] == DATES


def test_the_only_date_is_asked_about_if_it_may_be_the_replys(import_reviews):
    columns = {"hotel": INN, "Response date": DATES, "Words": TEXTS, "reply": GERMAN}
    with pytest.raises(CommandError, match=r"date could be 'Response date' \(2025-03-14"):
        import_reviews(table(columns))


@pytest.mark.parametrize("word", ["στα", "dari", "trên", "מתוך"])
def test_a_scale_stated_in_any_language_beats_bare_numbers(import_reviews, exported, word):
    stated = [f"{rating} {word} 5" for rating in RATINGS]
    ranges = ["3 to 5", "6 to 10"] * 2
    import_reviews(table({"hotel": INN, "a": HIGH, "b": ranges, "c": stated, "text": TEXTS}))
    assert [(row["rating"], row["scale"]) for row in exported()] == [(at, 5) for at in RATINGS]


@pytest.mark.parametrize(
    ("header", "ratings"),
    [("b", [5, 1, 2, 3]), ("Puan", [f"5 üzerinden {rating}" for rating in (1, 2, 4, 3)])],
)
def test_high_counts_do_not_silently_beat_the_rating(import_reviews, header, ratings):
    with pytest.raises(CommandError, match=rf"rating could be 'a' \(4, 5, 3\) or '{header}' \(5"):
        import_reviews(table({"hotel": INN, "a": HIGH, header: ratings, "text": TEXTS}))


def test_notes_beside_some_reviews_are_not_the_text(import_reviews, exported):
    notes = ["", "Housekeeping was told the same day", "", "Moved to the back of the house"]
    import_reviews(table({"hotel": INN, "a": notes, "b": TEXTS}))
    assert [row["text"] for row in exported()] == TEXTS


def test_fullness_alone_does_not_choose_the_text(import_reviews):
    with pytest.raises(CommandError, match=r"text could be 'a' .* or 'b' "):
        import_reviews(table({"hotel": INN, "a": [*TEXTS[:2], "", ""], "b": GERMAN}))
