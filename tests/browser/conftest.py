"""A real Chromium against the live server. Any console error or CSP violation fails the test."""

import re
import shutil

import pytest
from django.conf import settings
from django.test import Client
from playwright.sync_api import Locator, expect, sync_playwright

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Chromium logs every refusal and every request made offline, even those that the page handles.
# htmx logs each request that a newer one replaces.
HANDLED = re.compile(
    r"Failed to load resource: (.* status of 4\d\d|net::ERR_INTERNET_DISCONNECTED)"
    r"|htmx:(sendAbort|afterRequest)"
)
ACTIONS = ["check", "click", "fill", "press", "press_sequentially", "select_option", "set_input_files"]
NOT_SETTLED = "xpath=ancestor-or-self::*[contains(@class, 'htmx-added')]"


def once_loaded(action):
    """Playwright acts as soon as an element is there, which can be before scripts or htmx have set it up."""

    def act(locator, *arguments, **options):
        locator.wait_for(state="attached")
        locator.page.wait_for_load_state()
        expect(locator.locator(NOT_SETTLED)).to_have_count(0)
        return action(locator, *arguments, **options)

    return act


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running in this thread, so it must not outlive the module."""
    # The headless shell is the same engine without a window's toolbars, which makes each test quicker.
    chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    if chromium is None:
        pytest.skip("chromium is not on PATH")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        for name in ACTIONS:
            patch.setattr(Locator, name, once_loaded(getattr(Locator, name)))
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def open_page(browser, live_server, transactional_db):
    """`open_page(actor, "/path/")` is a page logged in as the actor (None: nobody), in a browser of its own.

    Other keywords go to Playwright's `new_context`, as in `color_scheme="dark"`.
    """
    contexts, errors = [], []

    def note(message):
        lost_file = message.text.startswith("Failed") and settings.STATIC_URL in message.location["url"]
        handled = HANDLED.match(message.text) and not lost_file
        if message.type == "error" and not handled:
            errors.append(message.text)

    def open_page(actor=None, path=None, **options):
        context = browser.new_context(base_url=live_server.url, **options)
        contexts.append(context)
        context.set_default_timeout(15_000)
        expect.set_options(timeout=15_000)
        if actor:
            client = Client()
            client.force_login(actor.user)
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": live_server.url}])
        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.console_errors = errors
        if path:
            page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
