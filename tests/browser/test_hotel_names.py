import re

from playwright.sync_api import expect

from hotelplatform.accounts.models import ApiKey
from hotelplatform.hotels.creating import create_hotels
from hotelplatform.web.hotel_fields import MAX_LISTED


def test_one_of_many_hotels_is_chosen_by_keyboard(org, page, check):
    hotels = create_hotels(org, [f"Inn {number}" for number in range(MAX_LISTED + 1)])
    page.goto("/inbox/")
    page.get_by_label("Hotel", exact=True).press_sequentially("inn 177")
    expect(page.locator("datalist option")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.get_by_label("Hotel", exact=True)).to_have_value("inn 177")
    expect(page).to_have_url(re.compile("hotel-name=inn.177"))
    check()

    page.goto("/settings/keys/")
    page.get_by_label("What it is for").fill("Two inns")
    page.get_by_label("Add a hotel").press_sequentially("Inn 5")
    page.keyboard.press("Tab")
    page.keyboard.type("Inn 6")
    check()
    page.keyboard.press("Enter")
    expect(page.get_by_role("row", name="Two inns")).to_be_visible()
    assert sorted(ApiKey.objects.get().hotel_ids) == [hotels[5].pk, hotels[6].pk]
