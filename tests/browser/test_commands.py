from playwright.sync_api import expect

from memory.core.memories import notes
from tests.browser.helpers import PHONE, assert_accessible, assert_fits

SHOP = "/o/acme/p/shop/"


def test_the_form_offers_named_commands_and_a_reviewer_sees_a_notes(open_page, admin, agent, scope):
    page = open_page(admin, SHOP)
    page.locator("#open-add").click()
    page.get_by_label("Title").fill("Never git push --force to main")
    page.get_by_label("Content").fill("Run `uv add <name>` and not pip install. See `app.py`.")
    offers = page.locator(".command-offers button")
    expect(offers).to_have_text(["Add “git push --force”", "Add “uv add”", "Add “pip install”"])
    offers.last.click()
    expect(page.get_by_role("textbox", name="Commands")).to_have_value("pip install")
    expect(offers).to_have_count(2)
    assert_accessible(page)
    page.get_by_role("button", name="Add Memory", exact=True).click()
    expect(page.locator(".badge-command")).to_have_text("before pip install")

    commands = ["terraform apply", "deploy " + "x" * 150]
    notes.remember(agent, scope, content="Ask before you change staging.", commands=commands)
    page = open_page(admin, f"{SHOP}review/")
    page.set_viewport_size(PHONE)
    expect(page.locator(".badge-command code")).to_have_text(commands)
    assert_fits(page)
