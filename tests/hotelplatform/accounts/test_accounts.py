import datetime as dt
import re
import time

import pytest
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.test import Client
from django.utils import timezone

from hotelplatform.accounts.models import ApiKey, Invitation, Member, User
from hotelplatform.hotels.models import Hotel

PASSWORD = "a long enough phrase"
NEWCOMER = {"username": "ben", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture
def password(org, run):
    return run("add_member", "ana", "--org=acme", "--role=owner").strip()


@pytest.fixture
def ana(password, client):
    assert log_in(client, password).url == "/"
    return client


def log_in(client, password, name="ana", **request):
    return client.post("/login/", {"login": name, "password": password}, **request)


def invite(browser, role="editor"):
    return browser.post("/settings/members/", {"role": role}).context["new_link"]


def test_a_member_switches_among_their_organisations_only(ana, rival, run):
    hotel = Hotel.objects.create(organisation=rival, name="Secret Inn")
    assert ana.post("/organisation/", {"organisation": "rival"}).status_code == 404
    assert ana.get(f"/hotels/{hotel.pk}/?organisation=rival").status_code == 404
    assert run("add_member", "ana", "--org=rival", "--role=viewer") == ""
    assert "Secret Inn" not in ana.get("/").text
    assert "Secret Inn" in ana.get(f"/hotels/{hotel.pk}/?organisation=rival").text
    ana.post("/organisation/", {"organisation": "acme"})
    assert "Secret Inn" not in ana.get("/").text


def test_a_form_opened_for_another_organisation_does_nothing(ana):
    response = ana.post("/hotels/new/", {"organisation": "rival", "name": "Inn"})
    assert "You have switched to acme" in response.text
    assert not Hotel.objects.exists()


def test_guessing_a_password_is_cut_off_from_any_address(password):
    for number in range(5):
        assert log_in(Client(), "wrong", REMOTE_ADDR=f"192.0.2.{number}").status_code == 200
    assert "Too many failed" in log_in(Client(), password, REMOTE_ADDR="192.0.2.9").text


def test_one_address_cannot_try_many_names(password):
    for number in range(10):
        log_in(Client(), "wrong", f"user{number}", headers={"X-Forwarded-For": f"192.0.2.{number}"})
    assert "Too many failed" in log_in(Client(), password).text


def test_a_password_is_reset_by_mail_once(ana, password, settings, mailoutbox):
    settings.SENDS_MAIL, settings.SITE_URL = True, "https://hotels.example.com"
    confirm = ana.post("/account/", {"email": "Ana@Example.com"}).url
    assert User.objects.get().email == ""
    ana.post(confirm, {"password": password})
    browser = Client()
    for address in ("stranger@example.com", "ana@example.COM"):
        assert browser.post("/password/reset/", {"email": address}).status_code == 302
    [mail] = mailoutbox
    link = re.search(r"https://hotels.example.com(/\S+)", mail.body)[1]
    browser.post(browser.get(link).url, NEWCOMER)
    assert log_in(Client(), PASSWORD).url == "/"
    assert ana.get("/").status_code == 302
    assert Client().get(link, follow=True).context["token_fail"]


def test_with_no_mail_the_reset_page_says_what_to_do(db, client):
    assert "reset_login" in client.get("/password/reset/").text


def test_two_factor_login_and_the_way_back_in(ana, password, run):
    def code():
        return format_hotp_value(hotp_value(secret, int(time.time()) // 30))

    ana.post("/reauthenticate/", {"password": password})
    secret = ana.get("/two-factor/totp/activate/").context["form"].secret
    ana.post("/two-factor/totp/activate/", {"code": code()})
    browser = Client()
    assert log_in(browser, password).url == "/two-factor/authenticate/"
    browser.post("/two-factor/authenticate/", {"code": "abc"})
    assert browser.get("/").status_code == 302
    assert browser.post("/two-factor/authenticate/", {"code": code()}).url == "/"
    assert log_in(Client(), run("reset_login", "ana").strip()).url == "/"


def test_an_invitation_works_once(ana):
    link, newcomer = invite(ana), Client()
    assert link.split("/")[-2] not in str(Invitation.objects.values().get())
    assert ana.post(link).url == "/"  # Her own click does not use it up, or demote her.
    assert newcomer.post(link, NEWCOMER | {"username": "ANA"}).context["form"].errors
    assert newcomer.post(link, NEWCOMER, follow=True).context["member"].role == "editor"
    assert Client().post(link, NEWCOMER | {"username": "eve"}).status_code == 404
    assert sorted(Member.objects.values_list("role", flat=True)) == ["editor", "owner"]


def test_someone_with_an_account_joins_with_it(ana, rival, login):
    assert login(rival).post(invite(ana), follow=True).context["member"].organisation.slug == "acme"
    assert User.objects.count() == 2


def test_an_invitation_ends_with_its_week_or_its_senders_ownership(org, ana, login):
    old, hers = invite(ana), invite(ana, "owner")
    Invitation.objects.filter(role="editor").update(expires_at=timezone.now() - dt.timedelta(1))
    assert (Client().get(old).status_code, Client().get(hers).status_code) == (404, 200)
    her = Member.objects.get()
    login(org).post(f"/settings/members/{her.pk}/", {"role": "viewer"})
    assert Client().get(hers).status_code == 404


def test_the_last_owner_stays(org, ana, login):
    address = f"/settings/members/{Member.objects.get().pk}/"
    for change in ({"role": "editor"}, {"remove": ""}):
        assert "needs an owner" in ana.post(address, change, follow=True).text
    login(org).post(address, {"remove": ""})
    assert ana.get("/").status_code == 403


def test_a_key_is_shown_once_and_can_be_revoked(ana):
    secret = ana.post("/settings/keys/", {"name": "Agency", "days": 30}).context["secret"]
    api, key = Client(headers={"Authorization": f"Bearer {secret}"}), ApiKey.objects.get()
    assert secret[12:] not in ana.get("/settings/keys/").text + str(vars(key))
    assert (api.get("/api/v1/hotels/").status_code, key.can_write) == (200, False)
    ana.post(f"/settings/keys/{key.pk}/revoke/")
    assert api.get("/api/v1/hotels/").status_code == 401


def test_the_language_is_the_browsers_until_one_is_chosen(ana):
    assert 'lang="zh-hans">\n<head>' in ana.get("/", headers={"Accept-Language": "zh-CN"}).text
    choice = {"language": "zh-hans", "next": "//elsewhere.example.com/"}
    assert ana.post("/language/", choice).url == "/"
    assert "Portfolio" not in ana.get("/", headers={"Accept-Language": "en"}).text
    assert User.objects.get().language == "zh-hans"


def test_an_ended_session_reloads_the_page(db, client):
    assert client.get("/runs/", headers={"HX-Request": "true"})["HX-Refresh"] == "true"


def test_a_reset_request_leaves_no_hold_on_the_account(ana, password, mailoutbox):
    ana.post("/reauthenticate/", {"password": password})
    ana.post("/account/", {"email": "old@example.com"})
    Client().post("/password/reset/", {"email": "old@example.com"})
    assert ana.get("/two-factor/totp/activate/").status_code == 200
    ana.post("/account/", {"email": "new@example.com"})
    Client().post("/password/reset/", {"email": "old@example.com"})
    assert len(mailoutbox) == 1
