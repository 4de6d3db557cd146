"""Where hotels are too many to list, they are chosen by name."""

import re

import pytest
from django.urls import reverse

from hotelplatform.accounts.models import ApiKey, Member
from hotelplatform.hotels.models import Hotel
from hotelplatform.web.hotel_fields import HotelChoices
from reviews.sources.connectors.models import Property
from reviews.sources.connectors.web.forms import MappingForm
from tests.figures import add, days_ago


@pytest.fixture
def hotels(org, rival, monkeypatch):
    monkeypatch.setattr("hotelplatform.web.hotel_fields.MAX_LISTED", 2)
    for name in ("Grand Inn", "Écrin <b>", "1", "Grand Rival"):
        add(org, name, 1, days_ago(1), positive=False)
    add(rival, "Grand Secret")
    Hotel.objects.filter(name="Grand Rival").update(is_competitor=True)
    return dict(Hotel.objects.values_list("name", "pk"))


def test_few_hotels_are_listed_and_many_are_not(org, hotels, login, monkeypatch):
    browser = login(org)
    merge = reverse("merge-hotel", args=[hotels["1"]])
    pages = ["/actions/", "/actions/new/", "/inbox/?q=none", merge, reverse("key-list")]
    for page in pages:
        text = browser.get(page).text
        assert "Grand Inn" not in text and "data-suggest" in text, page
    monkeypatch.undo()
    for page in pages:
        text = browser.get(page).text
        assert "Écrin &lt;b&gt;" in text and "data-suggest" not in text, page


def test_a_filter_takes_a_name_in_any_case_or_an_id(org, hotels, login):
    browser = login(org)
    for given, name in (
        ({"hotel-name": " écrin  <B>"}, "Écrin <b>"),
        ({"hotel-name": "1"}, "1"),
        ({"hotel": hotels["Grand Inn"]}, "Grand Inn"),
    ):
        response = browser.get("/inbox/", given)
        assert [review.hotel.name for review in response.context["page"]] == [name]
    assert 'name="hotel-name" value="Grand Inn"' in response.text
    assert len(browser.get("/inbox/?hotel-name=").context["page"]) == 3
    for name in ("Grand", "Grand Secret"):
        assert f"is called “{name}”" in browser.get("/inbox/", {"hotel-name": name}).text


def test_several_hotels_are_ticked_or_named_and_a_mistake_loses_none(org, hotels, login):
    browser, address = login(org), reverse("key-list")
    form = {"name": "Key", "hotels": [hotels["1"]], "hotels-name": ["grand inn", "Grand", ""]}
    refused = browser.post(address, form).text
    assert 'value="grand inn"' in refused
    assert re.search(f'value="{hotels["1"]}"[^>]* checked', refused)
    browser.post(address, {"name": "Key", "hotels": [hotels["Grand Secret"]]})
    assert not ApiKey.objects.exists()
    browser.post(address, form | {"hotels-name": ["grand inn", "1", ""]})
    assert sorted(ApiKey.objects.get().hotel_ids) == sorted([hotels["1"], hotels["Grand Inn"]])


def test_a_typed_name_overrules_the_hotel_that_a_property_had(org, hotels):
    rows = [Property(pk=pk, name="Loft", hotel_id=hotels["Grand Inn"]) for pk in (1, 2, 3)]
    choices = HotelChoices(Hotel.objects.of(org))
    shown = str(MappingForm(rows, choices, None)["property-1"])
    assert " selected>Grand Inn<" in shown and "Grand Rival" not in shown
    data = {"property-1": hotels["Grand Inn"], "property-1-name": "1"}
    form = MappingForm(rows, choices, data | {"property-2": "new", "property-3": ""})
    assert form.is_valid() and list(form.chosen.values()) == [hotels["1"], "new", None]


def test_only_hotels_that_the_member_sees_are_suggested(org, hotels, login):
    browser = login(org, "editor")

    def suggested(**given):
        return browser.get(reverse("hotel-names"), given).json()["names"]

    assert suggested(q="AND") == ["Grand Inn", "Grand Rival"]
    assert suggested(q="inn gr") == suggested(q="grand", kind="own") == ["Grand Inn"]
    Member.objects.get().limit_to([hotels["1"]])
    assert suggested() == ["1"]
