import datetime as dt

import pytest
from django.utils import timezone

from hotelplatform.accounts.models import Member, User
from hotelplatform.accounts.services import add_member
from reviews.actions.models import Action
from reviews.actions.services import change_action, open_action
from tests.figures import add, days_ago
from tests.outboxes import empty_outbox
from tests.smtp import smtp  # noqa: F401


@pytest.fixture
def hotel(org):
    return add(org, "Inn")[0].hotel


@pytest.fixture
def mailed(smtp, monkeypatch):  # noqa: F811
    """Return the mail that is sent at noon, some days from now."""
    today = timezone.localtime().replace(hour=12)
    monkeypatch.setattr(timezone, "now", lambda: today)

    def mailed(days=0):
        monkeypatch.setattr(timezone, "now", lambda: today + dt.timedelta(days=days))
        empty_outbox("action_mail")
        return smtp.take()

    return mailed


def test_the_owner_is_told_once_and_reminded_ever_more_seldom(hotel, ana, mailed):
    values = {"title": "Taps & <pipes>", "note": "Floor 2", "owner": ana, "due_on": days_ago(-2)}
    action = open_action(hotel, values)
    [(to, subject, body)] = mailed()
    assert (to, subject) == ("ana@example.com", "A new action for you at Inn: Taps & <pipes>")
    assert "Taps & <pipes>" in body
    assert "Floor 2" in body
    assert f"/actions/{action.pk}/?organisation=acme" in body
    later = {day: mail[0][1] for day in range(70) if (mail := mailed(day))}
    assert later == dict.fromkeys((3, 10, 24, 52), "Your action at Inn is late: Taps & <pipes>")


def test_actions_share_a_message_in_the_owners_language(hotel, ana, mailed):
    User.objects.update(language="zh-hans")
    for title in ("One", "Two"):
        open_action(hotel, {"title": title, "owner": ana, "department": "leisure"})
    [(_, _, body)] = mailed()
    assert "Inn: One" in body
    assert "Inn: Two" in body
    assert "Leisure" not in body
    assert "年" in body


def test_a_new_owner_is_told_but_not_one_who_chose_it(org, hotel, ana, mailed):
    add_member(org, "ben", "editor")
    User.objects.filter(username="ben").update(email="ben@example.com")
    ben = Member.objects.get(user__username="ben")
    action = open_action(hotel, {"problem": "wifi", "owner": ben}, by=ben)
    assert mailed() == []
    change_action(action, {"owner": ana}, by=ben)
    assert [to for to, _, _ in mailed()] == ["ana@example.com"]
    change_action(action, {"owner": ana, "due_on": days_ago(-30)}, by=ben)
    assert mailed(20) == []
    change_action(action, {"fixed_on": days_ago(0)})
    assert mailed(40) == []


def test_an_action_that_is_handed_back_is_not_taken_for_a_copy(hotel, ana, smtp):  # noqa: F811
    action = open_action(hotel, {"problem": "wifi"})
    for owner in (ana, None, ana):
        change_action(action, {"owner": owner})
        empty_outbox("action_mail")
    first, second = smtp.messages
    assert first.get_content() == second.get_content()
    assert first["Message-ID"] != second["Message-ID"]


def test_an_owner_who_can_no_longer_see_the_hotel_gets_nothing(hotel, ana, mailed):
    open_action(hotel, {"problem": "wifi", "owner": ana})
    ana.limit_to([])
    assert mailed() == mailed(15) == []
    ana.delete()
    assert mailed(30) == []
    assert Action.objects.get().owner is None


@pytest.mark.parametrize(
    ("of", "code", "delivered"),
    [("refusals", 451, 1), ("refusals", 550, 0), ("content_refusals", 550, 1)],
)
def test_only_a_bad_address_is_not_tried_again(hotel, ana, smtp, mailed, of, code, delivered):  # noqa: F811
    open_action(hotel, {"problem": "wifi", "owner": ana})
    (refusals := getattr(smtp, of)).append(code)
    assert mailed() == mailed() == refusals == []
    assert len(mailed(1) + mailed(2)) == delivered
