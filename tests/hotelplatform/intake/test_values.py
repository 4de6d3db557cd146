import datetime as dt
import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hotelplatform.common.cleaning import clean_id
from hotelplatform.intake.cells.dates import DAY_FIRST, MONTH_FIRST, Date, decide_order, parse_date
from hotelplatform.intake.cells.values import parse_amount
from listings.markets.reader import parse_amenities
from mlcore.errors import UserError
from reviews.sources.files.ratings import parse_rating

DAYS = st.dates(dt.date(1990, 1, 1), dt.date(2069, 12, 31))


@given(
    DAYS,
    st.sampled_from(
        [
            ("%Y-%m-%d", DAY_FIRST),
            ("%Y-%m-%dT23:11:20-04:00", DAY_FIRST),
            ("%Y/%m/%d 08:00", MONTH_FIRST),
            ("%Y年%m月%d日", DAY_FIRST),
            ("%Y%m%d", DAY_FIRST),
            ("%d.%m.%Y", DAY_FIRST),
            ("%m/%d/%y", MONTH_FIRST),
            ("%b %d, %Y", DAY_FIRST),
            ("%a %d/%m/%Y", DAY_FIRST),
            ("Reviewed: %d %B %Y", MONTH_FIRST),
            ("Written %B %d, %Y via mobile", DAY_FIRST),
            ("%A, the %dth of %B %Y at 10:30", DAY_FIRST),
            ("%a, %d %b %Y 10:00:00 GMT", DAY_FIRST),
            ("%a %b %d 10:00:00 UTC %Y", DAY_FIRST),
            ("%d-%b-%y", DAY_FIRST),
            ("%d-%m-%Y 10:30", DAY_FIRST),
            ("%d-%m-%y", DAY_FIRST),
            ("%Y.%m.%d", DAY_FIRST),
            ("%b %d, %Y - 3 nights", DAY_FIRST),
            ("Written %d %B %Y. 1 person found this helpful", DAY_FIRST),
            ("%Y-%m-%d 09.30.15", DAY_FIRST),
            ("发表于%Y-%m-%d（已编辑）", DAY_FIRST),
            ("%Y年 %m月 %d日点评", DAY_FIRST),
            ("3 nights, reviewed on %m/%d/%Y", MONTH_FIRST),
        ]
    ),
)
def test_dates(day, form):
    assert parse_date(day.strftime(form[0]), form[1]) == Date(day)


@pytest.mark.parametrize(
    "value",
    [
        "April 2026",
        "2026-04",
        "2026年4月",
        "avril 2026",
        "Apr-26",
        "04/2026",
        "2 nights · April 2026",
        "Date of stay: Apr 2026",
        "2026年4月入住",
        "abril de 2026",
    ],
)
def test_a_month_stays_a_month(value):
    assert parse_date(value, DAY_FIRST) == Date(dt.date(2026, 4, 1), is_month=True)


@pytest.mark.parametrize(
    "value",
    [
        *(
            "45356",
            "1709640000",
            "1709640000000",
            "/Date(1709575200000+0800)/",
            "二〇二四年三月五日",
        ),
        *(
            "Bewertet: 5. März 2024",
            "mar. 5 mars 2024",
            "Comentó el 5 de marzo de 2024",
            "5 marzo 2024",
        ),
        *(
            "5 de março de 2024",
            "5 maart 2024",
            "5 marca 2024",
            "5 марта 2024 г.",
            "Oct: March 5th, 2024",
        ),
    ],
)
def test_one_day_in_many_forms(value):
    assert parse_date(value, DAY_FIRST) == Date(dt.date(2024, 3, 5))


@pytest.mark.parametrize(
    "value",
    [
        "yesterday",
        "2024-02-30",
        "2024",
        "May 5",
        "May 12",
        "25 October",
        "5",
        "0001-01-01",
        "3 weeks ago",
        "32/1/2024",
    ],
)
def test_unreadable_dates(value):
    with pytest.raises(ValueError):
        parse_date(value, DAY_FIRST)


def test_day_and_month_order_comes_from_the_column_or_its_source():
    assert decide_order(["1/2/2024", "13/2/2024"], "date") == DAY_FIRST
    assert decide_order(["1/2/2024", "2/13/2024"], "date") == MONTH_FIRST
    assert decide_order(["Reviewed: 1/2/2024", "Tue 2/13/2024"], "date") == MONTH_FIRST
    assert decide_order(["1/2/2024"], "date", MONTH_FIRST) == MONTH_FIRST
    assert decide_order(["13/2/2024"], "date", MONTH_FIRST) == DAY_FIRST
    for doubtful in (["1/2/2024"], ["13/2/2024", "2/13/2024"]):
        with pytest.raises(UserError, match="--date-order"):
            decide_order(doubtful, "date")


@given(
    st.integers(0, 10**9),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.sampled_from(["${}", "{} €", "USD ${}", "${} AUD"]),
)
def test_prices(cents, marks, form):
    written = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert parse_amount(form.format(written)) == cents / 100


@pytest.mark.parametrize(
    "value", ["free", "-5", "nan", "1e999", "1,2,3", "9" * 400, "5k", "12€50", "$80 $100", "($5)"]
)
def test_unreadable_prices(value):
    with pytest.raises(ValueError):
        parse_amount(value)


@given(
    st.sampled_from([5, 10]).flatmap(
        lambda scale: st.tuples(st.integers(10, 10 * scale), st.just(scale))
    ),
    st.sampled_from(
        ["{}", "{}分", "{}/{}", "{} / {} Excellent", "Rated {} out of {}", "{} von {}"]
    ),
    st.sampled_from(".,"),
)
def test_ratings(tenths_and_scale, form, mark):
    tenths, scale = tenths_and_scale
    written = form.format(f"{tenths / 10:g}".replace(".", mark), scale)
    assert parse_rating(written, None if form.count("{}") == 2 else scale) == (tenths / 10, scale)


@pytest.mark.parametrize(
    "value", ["FOUR", "★★★★☆", "4 stars", "4.0 of 5 bubbles", "四星", "４／５"]
)
def test_ratings_that_show_their_scale(value):
    assert parse_rating(value, 10) == (4, 5)


@pytest.mark.parametrize(
    "value", ["5-Apr", "04. Mai", "4/May", "4月5日", "2026-04-05", "-1", "6", "6/5", "4 or 5", ".5"]
)
def test_unreadable_ratings(value):
    with pytest.raises(ValueError):
        parse_rating(value, 5)


LABELS = st.lists(
    st.text("ab 热,'’-é", min_size=1).map(lambda text: " ".join(f"x{text}".split())), min_size=1
)


@given(LABELS)
def test_amenities(labels):
    braces = "{" + ",".join(f'"{label}"' for label in labels) + "}"
    for written in (
        json.dumps(labels),
        json.dumps(labels, ensure_ascii=False),
        braces,
        repr(labels),
    ):
        assert parse_amenities(written) == sorted(set(labels))


def test_amenities_as_typed():
    assert parse_amenities("Wifi, Hot tub；空调、电梯") == ["Hot tub", "Wifi", "电梯", "空调"]


@given(st.text("0123456789./-,: []{}\"'\\年月十★mar$e+"))
def test_a_parser_gives_a_value_or_value_error(value):
    for parse in (
        parse_amount,
        parse_amenities,
        lambda v: parse_rating(v, 10),
        lambda v: parse_date(v, DAY_FIRST),
    ):
        with suppress(ValueError):
            parse(value)


@pytest.mark.parametrize(
    "value", ["9000001.0", "9,000,001", "9 000 001", "9.000.001", "9,000,001.00"]
)
def test_an_id_that_was_saved_as_a_number(value):
    assert clean_id(value) == "9000001"


@pytest.mark.parametrize("value", ["007", "1.250", "1.5", "12-345", "a1,000"])
def test_other_ids_stay_as_they_are(value):
    assert clean_id(value) == value
