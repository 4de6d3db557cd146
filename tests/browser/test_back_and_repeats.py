from playwright.sync_api import expect

from hotelplatform.accounts.models import ApiKey
from tests.browser.test_journeys import button
from tests.figures import add


def go_back(page, steps=1):
    # Playwright's own go_back waits for a load, which a page from the back-forward cache lacks.
    page.evaluate("steps => setTimeout(() => history.go(-steps))", steps)


def test_back_shows_the_corrected_label(page, org):
    [review] = add(org, "Inn", positive=False)
    page.goto(f"/hotels/{review.hotel_id}/reviews/")
    expect(button(page, "Correct to positive")).to_be_visible()
    page.goto(f"/reviews/{review.pk}/")
    button(page, "Correct to positive").click()
    expect(button(page, "Undo the correction")).to_be_visible()
    go_back(page)
    expect(page.locator("h1")).to_contain_text("Inn")
    expect(button(page, "Undo the correction")).to_be_visible()


def test_back_does_not_show_a_deleted_review(page, org):
    [review] = add(org, "Inn", positive=False, text="Words to forget")
    add(org, "Inn", positive=False, text="Words to keep")
    page.goto("/inbox/")
    expect(page.locator("main")).to_contain_text("Words to forget")
    page.goto(f"/reviews/{review.pk}/")
    page.on("dialog", lambda dialog: dialog.accept())
    button(page, "Delete for good").click()
    page.wait_for_url(f"/hotels/{review.hotel_id}/reviews/")
    go_back(page, 2)
    expect(page.locator("h1")).to_contain_text("Inbox")
    expect(page.locator("main")).to_contain_text("Words to keep")
    assert "Words to forget" not in page.content()


def test_a_double_click_and_a_reload_make_one_key(page):
    page.goto("/settings/keys/")
    page.get_by_label("What it is for").fill("Partner")
    stopped = button(page, "Create the key").evaluate(
        """button => {
            const stopped = [];
            addEventListener("submit", (event) => stopped.push(event.defaultPrevented));
            button.click();
            button.click();
            return stopped;
        }"""
    )
    expect(page.locator(".secret")).to_contain_text("hp_")
    page.reload()
    assert ApiKey.objects.count() == 1
    assert stopped == [False, True]
