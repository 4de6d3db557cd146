"""Runs headless Chromium against a live server. Any console error fails the test."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from hotelplatform.accounts.services import add_member

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def chromium():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium, which .ci/run installs")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright's loop shares this thread.
        browser = playwright.chromium.launch(
            executable_path=program, ignore_default_args=["--disable-back-forward-cache"]
        )
        yield browser
        browser.close()


@pytest.fixture
def page(chromium, live_server, transactional_db, org):
    """Yield a page that has logged in through the form, as an owner."""
    context = chromium.new_context(base_url=live_server.url, locale="en-GB")
    page, errors = context.new_page(), []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("request", lambda sent: sent.url.startswith(live_server.url) or errors.append(sent.url))
    page.goto("/")
    page.get_by_label("Username").fill("ana")
    page.get_by_label("Password").fill(add_member(org, "ana", "owner"))
    page.keyboard.press("Enter")
    page.wait_for_url("/")
    yield page
    context.close()
    assert errors == []


@pytest.fixture
def check(page):
    """Return a check for serious axe findings and sideways scrolling, on a desktop and a phone."""

    def check():
        for width in (360, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            found = Axe().run(page).response["violations"]
            serious = [finding for finding in found if finding["impact"] in ("serious", "critical")]
            assert [(rule["id"], rule["nodes"][0]["html"]) for rule in serious] == [], page.url
            assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url

    return check
