import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hotelplatform.intake.dates import DAY_FIRST, MONTH_FIRST, Date, decide_order, parse_date
from hotelplatform.intake.values import parse_amount
from mlcore.errors import UserError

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
        ]
    ),
)
def test_dates(day, form):
    assert parse_date(day.strftime(form[0]), form[1]) == Date(day)


@pytest.mark.parametrize("value", ["April 2026", "2026-04", "2026年4月", "avril 2026"])
def test_a_month_stays_a_month(value):
    assert parse_date(value, DAY_FIRST) == Date(dt.date(2026, 4, 1), is_month=True)


def test_an_excel_date():
    assert parse_date("45356", DAY_FIRST) == Date(dt.date(2024, 3, 5))


@pytest.mark.parametrize(
    "value", ["yesterday", "2024-02-30", "2024", "May 5", "May 12", "25 October", "5", "0001-01-01"]
)
def test_unreadable_dates(value):
    with pytest.raises(ValueError):
        parse_date(value, DAY_FIRST)


def test_day_and_month_order_comes_from_the_column_or_the_user():
    assert decide_order(["1/2/2024", "13/2/2024"], "date", None) == DAY_FIRST
    assert decide_order(["1/2/2024", "2/13/2024"], "date", None) == MONTH_FIRST
    assert decide_order(["Reviewed: 1/2/2024", "Tue 2/13/2024"], "date", None) == MONTH_FIRST
    assert decide_order(["1/2/2024"], "date", MONTH_FIRST) == MONTH_FIRST
    for doubtful in (["1/2/2024"], ["13/2/2024", "2/13/2024"]):
        with pytest.raises(UserError, match="--date-order"):
            decide_order(doubtful, "date", None)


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
