import datetime as dt
from collections import Counter

import pytest
from django.urls import reverse
from django.utils import timezone

from hotelplatform.accounts.models import Member, User
from hotelplatform.accounts.services import add_member
from hotelplatform.dashboard.group_report.mail import WeeklyOutbox
from hotelplatform.hotels.models import Hotel
from hotelplatform.runs.models import Call
from hotelplatform.runs.workers.network import claim_calls
from tests.figures import add, days_ago
from tests.outboxes import empty_outbox
from tests.smtp import smtp  # noqa: F401


@pytest.fixture
def week(org, smtp):  # noqa: F811
    """Return a function that sends what is due. Ana has had no mail for five weeks."""
    add(org, "Inn & Spa", 3, days_ago(1), rating=4, problems=["wifi"])
    add(org, "Lodge", 2, days_ago(2), rating=2, problems=["lift"])
    add_member(org, "ana", "viewer")
    User.objects.update(email="ana@example.com")
    Member.objects.update(weekly_mail_at=timezone.now() - dt.timedelta(weeks=5))

    def week():
        empty_outbox("weekly_mail")
        return smtp.take()

    return week


def test_downtime_brings_one_mail_without_the_reviews_that_expire(org, week):
    expiry = timezone.now() + dt.timedelta(days=9)
    add(org, "Lodge", 7, days_ago(1), rating=1, problems=["pool"], expires_at=expiry)
    [(to, subject, body)] = week()
    assert (to, subject) == ("ana@example.com", "acme: your weekly report")
    assert body.startswith("Guests wrote 5 reviews in the past seven days.")
    assert "Poor Wi-Fi: 3 guests (3 at Inn & Spa)" in body
    assert "Guest rating: 2.00" in body and "pool" not in body.lower()
    assert week() == []


def test_the_next_is_due_on_monday_morning(week, monkeypatch):
    monday = timezone.make_aware(dt.datetime(2024, 6, 10, 7))  # noqa: DTZ001
    Member.objects.update(weekly_mail_at=monday - dt.timedelta(days=7))
    for minutes, due in ((-1, 0), (0, 1)):
        now = monday + dt.timedelta(minutes=minutes)
        monkeypatch.setattr(timezone, "now", lambda now=now: now)
        assert len(WeeklyOutbox().due_receivers()) == due


def test_two_schedulers_send_one(week, smtp):  # noqa: F811
    [work] = claim_calls("weekly_mail")
    assert week() == []  # The second finds the member leased.
    work()
    WeeklyOutbox().send(Member.objects.get().pk)  # Or it had found them due just before.
    assert len(smtp.take()) == 1


@pytest.mark.parametrize(("code", "later"), [(451, 1), (550, 0)])
def test_only_a_passing_refusal_is_tried_again(week, smtp, code, later):  # noqa: F811
    smtp.refusals.append(code)
    assert week() == []
    Call.objects.update(due_at=None)
    assert len(week()) == later


def test_a_mail_that_a_crash_repeats_is_marked_as_the_same_one(org, week, smtp):  # noqa: F811
    add_member(org, "bo", "viewer")
    User.objects.filter(username="bo").update(email="bo@example.com")
    for _ in range(2):  # A crash after the sending leaves the members due.
        Member.objects.update(weekly_mail_at=timezone.now() - dt.timedelta(weeks=1))
        empty_outbox("weekly_mail")
    ids = Counter((mail["To"], mail["Message-ID"]) for mail in smtp.messages)
    assert list(ids.values()) == [2, 2]
    assert len({message_id for _, message_id in ids}) == 2
    assert all(message_id.endswith("@example.com>") for _, message_id in ids)


def test_it_has_only_their_hotels_in_their_language(week):
    Member.objects.get().limit_to([Hotel.objects.get(name="Lodge").pk])
    User.objects.update(language="zh-hans")
    [(_, _, body)] = week()
    assert "Lodge" in body and "电梯" in body
    assert "Inn" not in body and "Wi-Fi" not in body


def test_there_is_none_with_nothing_to_report(week):
    Member.objects.get().limit_to([])
    assert week() == []


def test_a_member_switches_it_off_for_the_organisation_that_the_mail_names(rival, week, client):
    [(_, _, body)] = week()
    password = add_member(rival, "bo", "viewer")
    add_member(Hotel.objects.first().organisation, "bo", "viewer")
    assert client.post(reverse("account_login"), {"login": "bo", "password": password}).url == "/"
    User.objects.filter(username="bo").update(email="bo@example.com")
    client.post(body.split()[-1], {"email": "bo@example.com"})
    wishes = Member.objects.filter(user__username="bo").order_by("organisation__slug")
    assert [member.wants_weekly_mail for member in wishes] == [False, True]
    Member.objects.update(weekly_mail_at=timezone.now() - dt.timedelta(weeks=1))
    assert [to for to, _, _ in week()] == ["ana@example.com"]
