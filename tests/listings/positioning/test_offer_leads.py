"""Checks the answers that open the pages of offers, and the wording of their advice."""

from types import SimpleNamespace

import pytest
from django.utils import translation

from listings.positioning.positions import Standing
from listings.templatetags.offer_leads import offer_lead
from listings.templatetags.offers import advice, amenity_name
from mlcore.messages import Message


@pytest.mark.parametrize(
    ("visit", "rating", "beats_chance", "answer"),
    [
        (28, 18, True, "weaker than most"),
        (80, 55, True, "stronger than most"),
        (80, 18, True, "strong for getting reviews, but weak on rating"),
        (18, 80, True, "strong on rating, but weak for getting reviews"),
        (45, 55, True, "about average"),
        (99, 99, False, "cannot tell"),
    ],
)
def test_an_offer_is_placed_in_words(visit, rating, beats_chance, answer):
    position = SimpleNamespace(
        visit=Standing(0.5, visit, 0.5, 100, beats_chance),
        rating=Standing(0.5, rating, 0.5, 100, beats_chance),
        advice={"suggestions": [{"text": "Add <b>"}]},
        comparison=SimpleNamespace(price=SimpleNamespace(difference=-0.25)),
        experience=SimpleNamespace(complained_of=[]),
    )
    lead = offer_lead(position)
    assert answer in lead
    assert "costs 25% less" in lead
    assert "Try first: Add &lt;b&gt;." in lead


def test_advice_translates_its_amenity():
    with translation.override("zh-hans"):
        assert not amenity_name("Kitchen").isascii()
        assert advice(Message("+ {amenity}", amenity="Kitchen")) == f"+ {amenity_name('Kitchen')}"
