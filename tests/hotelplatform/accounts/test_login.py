import pytest
from django.test import Client

from hotelplatform.accounts.models import User

pytestmark = pytest.mark.django_db


def logged_in_as(login, password):
    client = Client()
    client.post("/login/", {"login": login, "password": password})
    user = User.objects.filter(pk=client.session.get("_auth_user_id")).first()
    return user and user.username


@pytest.mark.parametrize("login", ["Jürgen", "jürgen", "JÜRGEN", " j@inn.test", "J@Inn.Test"])
def test_any_letter_case_and_the_address_log_in(login):
    User.objects.create_user("Jürgen", "j@inn.test", "right")
    assert logged_in_as(login, "wrong") is None
    assert logged_in_as(login, "right") == "Jürgen"


def test_names_that_differ_only_in_case_keep_their_own_accounts():
    for name in ("ana", "Ana"):
        User.objects.create_user(name, password="shared")
    assert [logged_in_as(name, "shared") for name in ("ana", "Ana")] == ["ana", "Ana"]


def test_the_password_tells_apart_those_who_share_an_address():
    User.objects.create_user("day", "desk@inn.test", "sun")
    User.objects.create_user("night", "desk@inn.test", "moon")
    User.objects.create_user("desk@inn.test", "", "stars")
    found = [logged_in_as("desk@inn.test", word) for word in ("sun", "moon", "stars", "rain")]
    assert found == ["day", "night", "desk@inn.test", None]


def test_all_spellings_share_one_limit():
    User.objects.create_user("ana", "desk@inn.test", "right")
    assert logged_in_as("desk@inn.test", "right") == "ana"
    for login in (
        "ana",
        "ANA",
        "\N{FULLWIDTH LATIN SMALL LETTER A}na",
        "desk@inn.test",
        "DESK@inn.test",
    ):
        assert logged_in_as(login, "wrong") is None
    assert logged_in_as("ana", "right") is None
    assert logged_in_as("desk@inn.test", "right") is None
    User.objects.create_user("ben", "desk@inn.test", "other")
    assert logged_in_as("desk@inn.test", "other") == "ben"
