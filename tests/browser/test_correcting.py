from playwright.sync_api import expect

from reviews.models import Handling
from tests.figures import add

TEXT = "We waited fifty minutes for our key, and nobody at the desk seemed to mind. Never again."


def test_an_editor_corrects_a_review_without_leaving_the_inbox(page, org, check):
    add(org, "Inn", positive=False, text=TEXT, says=["+food"], problems=["wifi"])
    page.goto("/inbox/")
    page.get_by_role("link", name="Correct problems and opinions").click()
    page.get_by_text("Add what was missed").click()
    page.get_by_label("What they say").select_option("problem:check_in")
    page.get_by_label("We waited fifty minutes").check()
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator("mark.negative").first).to_contain_text("We waited fifty minutes")
    wifi = page.locator(".findings div.item", has_text="Trouble with wifi")
    wifi.get_by_text("Change", exact=True).click()
    wifi.get_by_label("Change it to").select_option("problem:tv")
    page.get_by_text("Add what was missed").click()
    check()
    wifi.get_by_role("button", name="Save").click()
    expect(page.locator(".review .tags")).to_contain_text("Poor TV")
    page.get_by_role("button", name="Undo", exact=True).first.click()
    expect(page.locator(".review .tags")).not_to_contain_text("check-in")
    assert [made["add"] for made in Handling.objects.get().corrections] == ["problem:tv"]
    assert page.url.endswith("/inbox/")
