import datetime as dt
import smtplib

import pytest
from django.core.mail.backends.locmem import EmailBackend
from django.db.models import F
from django.utils import timezone

from hotelplatform.accounts.models import Member, User
from hotelplatform.dashboard.portfolio import portfolio_of
from hotelplatform.hotels.models import Hotel
from reviews.alerts import checks
from reviews.inbox.services import handle
from reviews.models import Alert, Review, Score
from reviews.storing.erasing import delete_reviews
from tests.figures import add, add_drop, days_ago
from tests.outboxes import send_due_mail

BUGS = "We found bedbugs in the mattress."


@pytest.fixture
def reader(org, login, settings):
    settings.SENDS_MAIL = True
    browser = login(org)
    User.objects.update(email="ana@example.com")
    return browser


@pytest.fixture
def arrive(import_reviews, run):
    def arrive(*ages, hotel="Inn"):
        import_reviews([{"hotel": hotel, "date": str(days_ago(age)), "text": BUGS} for age in ages])
        run("score")

    return arrive


def pass_time():
    hour = dt.timedelta(hours=1)
    Alert.objects.update(mail_due_at=F("mail_due_at") - hour, mailed_at=F("mailed_at") - hour)


def test_an_urgent_review_raises_one_alert_however_often_it_is_scored(reader, arrive, run):
    arrive(1)
    Score.objects.all().delete()
    run("score")
    assert Alert.objects.get().details == {"matters": ["pests"]}
    assert reader.get("/").context["unseen_alerts"] == 1
    assert BUGS in reader.get("/alerts/").text
    assert reader.get("/").context["unseen_alerts"] == 0


def test_history_and_competitors_raise_none(org, reader, arrive, import_reviews, run):
    Hotel.objects.create(organisation=org, name="Rival", is_competitor=True)
    arrive(*range(40, 1500, 10), -400)
    arrive(1, hotel="Rival")
    import_reviews([{"hotel": "Inn", "text": BUGS}])
    add_drop(org, "Long ago", days_ago(500), days_ago(300))
    add_drop(org, "Rival", days_ago(200), days_ago(0))
    run("score")
    assert not Alert.objects.exists()


def test_a_real_drop_raises_one_alert_and_only_a_further_fall_another(
    org, reader, run, monkeypatch
):
    monkeypatch.setattr(checks, "NEWS_FOR", dt.timedelta(days=100_000))
    add(org, "Steady", 90, "2024-01-15")
    add(org, "Steady", 40, "2024-06-15")
    add_drop(org, "Inn", "2024-01-15", "2024-06-15")
    reader.get("/portfolio/")  # A digest that a page made must still be looked at.
    for month in range(7, 12):
        run("score")
        add(org, "Inn", 30, f"2024-{month:02}-15")
        add(org, "Inn", 20, f"2024-{month:02}-15", positive=False)
    run("score")
    assert Alert.objects.get().details["aspects"] == ["cleanliness"]
    [shown] = reader.get("/alerts/").context["alerts"]
    assert "fell from 95% to 60%" in shown.text
    assert reader.get(shown.address).context["verdict"][0] == "A real drop"

    add(org, "Inn", 200, "2024-12-15", positive=False)
    run("score")
    assert Alert.objects.count() == 2


def test_alerts_close_together_share_a_mail(org, reader, login, arrive, mailoutbox):
    login(org, "viewer"), login(org, "editor")
    User.objects.filter(username="acme-editor").update(email="no@example.com")
    Member.objects.filter(role="editor").update(wants_alert_mail=False)
    arrive(*range(25), hotel="A & B")
    send_due_mail(), send_due_mail()
    [mail] = mailoutbox
    assert (mail.to, mail.subject) == (["ana@example.com"], "acme: 25 new alerts")
    assert mail.body.count("A & B: Urgent review: Pests") == 20
    assert "And 5 more" in mail.body

    arrive(1), send_due_mail(), arrive(2), send_due_mail()
    assert len(mailoutbox) == 1
    pass_time(), send_due_mail(), pass_time(), send_due_mail()
    assert [mail.subject for mail in mailoutbox[1:]] == ["acme: 2 new alerts"]


def test_mail_waits_for_a_server_that_is_down(reader, arrive, mailoutbox, monkeypatch):
    def refuse(*arguments):
        raise smtplib.SMTPServerDisconnected

    arrive(1)
    with monkeypatch.context() as patch:
        patch.setattr(EmailBackend, "send_messages", refuse)
        send_due_mail()
    User.objects.update(language="zh-hans")
    pass_time(), send_due_mail()
    assert not mailoutbox[0].subject.isascii()


def test_setting_mail_up_later_sends_no_backlog(reader, arrive, settings, mailoutbox):
    settings.SENDS_MAIL = False
    arrive(1)
    settings.SENDS_MAIL = True
    send_due_mail()
    assert (Alert.objects.count(), mailoutbox) == (1, [])


def test_one_members_failure_neither_floods_nor_silences_the_others(
    org, reader, login, arrive, mailoutbox, monkeypatch
):
    def picky(backend, messages):
        if messages[0].to == ["ana@example.com"]:
            raise smtplib.SMTPDataError(552, "Full")
        return send(backend, messages)

    for role in ("editor", "viewer"):
        login(org, role)
        User.objects.filter(username=f"acme-{role}").update(email=f"{role}@example.com")
    send = EmailBackend.send_messages
    monkeypatch.setattr(EmailBackend, "send_messages", picky)
    arrive(1)
    for _ in range(3):
        send_due_mail(), pass_time()
    assert [mail.to for mail in mailoutbox] == [["editor@example.com"], ["viewer@example.com"]]


def test_marking_a_competitor_silences_it(reader, arrive, mailoutbox):
    arrive(1)
    Hotel.objects.update(is_competitor=True)
    send_due_mail()
    assert (reader.get("/alerts/").context["alerts"], mailoutbox) == ([], [])


def test_a_drop_whose_reviews_are_gone_is_withdrawn(org, run):
    add_drop(org, "Inn", days_ago(200), days_ago(0))
    run("score")
    first = Alert.objects.get()
    delete_reviews(org, list(Review.objects.filter(date=days_ago(0)).values_list("pk", flat=True)))
    add(org, "Inn", 30, days_ago(0), positive=False, is_history=True)  # They arrive now.
    run("score")
    assert Alert.objects.get() != first


def test_an_alerted_review_needs_attention_until_it_is_handled(org, arrive):
    arrive(1)
    Review.objects.update(date=days_ago(200), created_at=timezone.now() - dt.timedelta(days=200))
    add(org, "Inn", 1, days_ago(0))
    assert portfolio_of(org).rows[0].headline.open_urgent == 1
    handle(Alert.objects.get().review, state="done")
    assert portfolio_of(org).rows[0].headline.open_urgent == 0
