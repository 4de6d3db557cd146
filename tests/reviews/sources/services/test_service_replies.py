"""Posts replies through the real queue to the stand-ins of the services that take them."""

import threading

import pytest
from django.utils import timezone

from mlcore.errors import UserError
from reviews.models import Reply, Review
from reviews.replies.posting import ReplyOutbox
from reviews.replies.services import send_reply
from reviews.sources.connectors import client

TEXT = "Thank you. 谢谢！"
ROUTES = {"channex": "POST", "guesty": "PUT"}


@pytest.fixture(params=ROUTES)
def kind(request):
    return request.param


@pytest.fixture
def remote(service, sync):
    remote = service.add("Good breakfast.", site="Booking.com")
    sync()
    return remote


@pytest.fixture
def attempt():
    """Let the wait pass, have the queue take its turn, and return the reply's state."""

    def attempt():
        Reply.objects.exclude(due_at=None).update(due_at=timezone.now())
        outbox = ReplyOutbox()
        for receiver in list(outbox.due_receivers()):
            outbox.send(receiver)
        return Reply.objects.get().state

    return attempt


@pytest.mark.parametrize("seen_by", ["sync", "check"])
def test_a_reply_is_pending_and_then_published(service, sync, remote, attempt, seen_by):
    send_reply(Review.objects.get(), TEXT)
    assert attempt() == "pending"
    service.edit(remote, reply_status="COMPLETED")
    (sync if seen_by == "sync" else attempt)()
    assert Reply.objects.get().state == "published"
    assert (service.posted, service.refused) == ([(remote.number, TEXT)], [])


@pytest.mark.parametrize("has_arrived", [True, False])
@pytest.mark.parametrize("fault", ["timeout", "502"])
def test_a_reply_with_no_answer_is_posted_exactly_once(
    service, remote, attempt, monkeypatch, kind, fault, has_arrived
):
    has_given_up, has_acted = threading.Event(), threading.Event()

    def misbehave(answer):
        if has_arrived:
            answer()
        has_acted.set()
        if fault == "502":
            return 502, {}, b""
        has_given_up.wait(30)

    service.fail(misbehave, path="/reply", method=ROUTES[kind])
    send_reply(Review.objects.get(), TEXT)
    with monkeypatch.context() as patch:
        patch.setattr(client, "TIMEOUT", 0.5)
        assert attempt() == "sending"
    assert has_acted.wait(30)
    has_given_up.set()
    assert attempt() in ("pending", "published")
    attempt()
    assert service.posted == [(remote.number, TEXT)]


def test_a_reply_that_the_service_refuses_is_rejected(service, remote, attempt, kind):
    service.fail(422, path="/reply", method=ROUTES[kind])
    send_reply(Review.objects.get(), TEXT)
    assert (attempt(), attempt(), service.posted) == ("rejected", "rejected", [])


def test_a_reply_made_on_the_site_meanwhile_is_not_overwritten(service, remote, attempt):
    send_reply(Review.objects.get(), TEXT)
    service.edit(remote, reply="From the extranet.")
    assert (attempt(), service.posted) == ("rejected", [])


@pytest.mark.parametrize("kind", ["guesty"])
def test_a_reply_that_the_site_rejects_can_be_written_again(service, sync, remote, attempt):
    send_reply(Review.objects.get(), TEXT)
    attempt()
    service.edit(remote, reply_status="FAILED")
    sync()
    assert Reply.objects.get().state == "rejected"
    send_reply(Review.objects.get(), "Thank you for coming.")
    assert attempt() == "pending"
    assert [text for _, text in service.posted] == [TEXT, "Thank you for coming."]


@pytest.mark.parametrize("kind", ["guesty"])
def test_a_review_is_read_back_from_the_list_if_need_be(service, remote, attempt):
    service.fail(404, path=f"/{service.review_id(remote)}", times=100)
    send_reply(Review.objects.get(), TEXT)
    assert attempt() == "pending"
    service.edit(remote, reply_status="COMPLETED")
    assert attempt() == "published"


@pytest.mark.parametrize(("site", "limit"), [("Airbnb", 1000), ("Booking.com", 2000)])
def test_each_site_has_its_length_limit(service, sync, attempt, site, limit):
    service.add("Fine.", site=site)
    sync()
    with pytest.raises(UserError, match=f"allows {limit:,}"):
        send_reply(Review.objects.get(), "谢" * (limit + 1))
    send_reply(Review.objects.get(), "谢" * limit)
    assert attempt() == "pending"


@pytest.mark.parametrize(("kind", "site"), [("hostaway", "Airbnb"), ("guesty", "Vrbo")])
def test_no_reply_is_offered_where_none_is_documented(service, sync, site):
    service.add("Fine.", site=site)
    sync()
    with pytest.raises(UserError, match="cannot be sent from here"):
        send_reply(Review.objects.get(), TEXT)


def test_a_bare_rating_takes_a_reply_on_airbnb_but_not_on_booking(service, sync, attempt):
    service.add("", site="Booking.com")
    service.add("", site="Airbnb")
    sync()
    with pytest.raises(UserError, match="cannot be sent from here"):
        send_reply(Review.objects.get(source="Booking.com"), TEXT)
    send_reply(Review.objects.get(source="Airbnb"), TEXT)
    assert attempt() == "pending"


@pytest.mark.parametrize("was_queued", [True, False])
def test_a_reply_is_not_posted_again_from_an_earlier_backup(service, remote, attempt, was_queued):
    send_reply(Review.objects.get(), TEXT)
    backed_up = Reply.objects.get()
    attempt()
    Reply.objects.all().delete()
    if was_queued:
        backed_up.save()
    else:  # The review seems unanswered, so someone answers it again.
        send_reply(Review.objects.get(), "Thanks again.")
    assert attempt() in (("pending", "published") if was_queued else ("rejected",))
    assert service.posted == [(remote.number, TEXT)]
