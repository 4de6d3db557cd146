"""Checks the alert on a problem that suddenly grows."""

import pytest

from hotelplatform.accounts.models import User
from hotelplatform.events.models import Event
from hotelplatform.hotels.models import Hotel
from reviews.alerts.checks import check_hotels
from reviews.models import Alert, Review, Score
from reviews.storing.erasing import delete_reviews
from tests.figures import add, days_ago
from tests.outboxes import send_due_mail


@pytest.fixture
def guests(org):
    def guests(age, content, complaining):
        add(org, "Inn", content, days_ago(age))
        add(org, "Inn", complaining, days_ago(age), problems=["shower"])

    return guests


@pytest.fixture
def alerts(org):
    def alerts():
        check_hotels(org, list(Hotel.objects.values_list("pk", flat=True)))
        return list(Alert.objects.order_by("pk"))

    return alerts


def test_a_surge_reaches_the_page_the_mail_and_the_feed(
    org, guests, alerts, login, settings, mailoutbox
):
    settings.SENDS_MAIL, browser = True, login(org)
    User.objects.update(email="ana@example.com")
    guests(200, 196, 4), guests(2, 22, 8)
    [alert] = alerts()
    assert (alert.kind, alert.details["problem"]) == ("problem", "shower")
    [shown] = browser.get("/alerts/").context["alerts"]
    assert shown.text.startswith("8 of 30 guests (27%)")
    assert shown.text.endswith("against 2% of the 200 before them.")
    assert browser.get(shown.address).context["page"].paginator.count == 8
    send_due_mail()
    assert "Inn: A growing problem: Poor shower or no hot water" in mailoutbox[0].body
    assert Event.objects.get(type=Event.Type.ALERT_RAISED).data["kind"] == "problem"


def test_it_is_raised_once_and_again_only_for_further_growth(guests, alerts):
    guests(200, 196, 4), guests(30, 22, 8)
    assert len(alerts()) == 1
    for age in (30, 25, 20, 15):
        guests(age, 22, 8)
        assert len(alerts()) == 1
    guests(1, 10, 150)
    assert len(alerts()) == 2


@pytest.mark.parametrize(
    "history",
    [
        [(400, 196, 4), (50, 22, 8)],  # The hotel has no recent review.
        [(300, 196, 4), (70, 20, 30), (1, 40, 1)],  # The surge is over.
        [(200, 160, 40), (2, 22, 8)],  # It was always common.
        [(2, 22, 8)],  # There is nothing to compare with.
        [(200, 200, 0), (2, 0, 3)],  # Three guests are too few.
    ],
)
def test_old_news_and_steady_problems_raise_none(guests, alerts, history):
    for row in history:
        guests(*row)
    assert alerts() == []


def test_a_competitor_raises_none(guests, alerts):
    guests(200, 196, 4), guests(2, 22, 8)
    Hotel.objects.update(is_competitor=True)
    assert alerts() == []


def test_scores_of_an_older_model_are_no_base_rate(guests, alerts):
    guests(200, 200, 0)
    Score.objects.update(basis="older")
    guests(2, 22, 8)
    assert alerts() == []


def test_an_alert_whose_reviews_are_gone_is_withdrawn(org, guests, alerts):
    guests(200, 196, 4), guests(2, 22, 8)
    assert alerts()
    delete_reviews(org, list(Review.objects.filter(date=days_ago(2)).values_list("pk", flat=True)))
    assert alerts() == []
