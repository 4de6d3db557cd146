import pytest

from listings.limits import BOUNDS, MAX_TEXT
from listings.offers.forms import OfferForm
from listings.offers.inputs import OfferFieldsSerializer


def accepted_by_form_and_api(**values):
    values |= {"name": "Flat"}
    form = OfferForm(values | {"hotel": "Inn"})
    return form.is_valid(), OfferFieldsSerializer(data=values).is_valid()


@pytest.mark.parametrize("name", BOUNDS)
def test_the_form_and_the_api_have_the_same_bounds(name):
    least, most = BOUNDS[name]
    for value, is_valid in ((least - 1, False), (least, True), (most, True), (most + 1, False)):
        assert accepted_by_form_and_api(**{name: value}) == (is_valid, is_valid)


def test_the_form_and_the_api_take_the_same_length_of_description():
    assert accepted_by_form_and_api(description="a" * 100_000) == (True, True)
    assert accepted_by_form_and_api(description="a" * 100_001) == (False, False)


def test_a_line_end_from_a_browser_counts_as_one_character():
    description = "a\r\n" * (MAX_TEXT // 2)
    assert OfferForm({"hotel": "Inn", "name": "Flat", "description": description}).is_valid()
