import pytest
from playwright.sync_api import expect

from memory.core.access import project_scope
from memory.core.files.knowledge import get_file, write_file
from memory.core.runs.receipts import serve_briefing
from tests.browser.helpers import PHONE, assert_accessible, assert_fits, time_stopped
from tests.factories import add_many, add_memory, fake_token

SHOP = "/o/acme/p/shop/"


def test_the_editor_counts_and_saves_by_keyboard(open_page, member, scope):
    page = open_page(member, f"{SHOP}context/")
    text = page.get_by_role("textbox", name="Project context")
    for version, content in enumerate(["数据😀", "Second"], 1):
        text.fill(content)
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.get_by_text(f"Version {version}")).to_be_visible()
        expect(page.get_by_role("button", name="Save")).to_be_focused()
        assert get_file(member, scope, "business.md").content == content
    text.fill("数据😀")
    expect(page.locator("#editor-size")).to_contain_text("3 of 8,000 characters")
    expect(page.locator("#editor-size")).to_contain_text("About 3 tokens")


def test_a_secret_and_a_stale_edit_keep_the_text(open_page, admin, member, scope):
    page = open_page(member, f"{SHOP}instructions/")
    text, save = page.get_by_role("textbox"), page.get_by_role("button", name="Save")
    text.fill(fake_token())
    write_file(admin, scope, "rules.md", content="Theirs")
    save.click()
    expect(page.locator("#editor-theirs")).to_have_text("Theirs")
    expect(text).to_have_value(fake_token())
    assert_accessible(page)
    save.click()
    page.get_by_role("button", name="This is not a secret").click()
    expect(page.get_by_role("status")).to_contain_text("Agent instructions saved.")
    assert get_file(member, scope, "rules.md").content == fake_token()


def test_leaving_asks_only_while_text_is_unsaved(open_page, member, scope):
    page = open_page(member, f"{SHOP}context/")
    page.get_by_role("textbox").press_sequentially("Draft")
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    page.get_by_role("link", name="Agents").click(no_wait_after=True)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_contain_text("saved")
    page.get_by_role("link", name="Agents").click()
    page.get_by_role("link", name="Preview", exact=True).click()
    expect(page.get_by_role("region", name="Text of step 1")).to_contain_text("Draft")
    assert asked == ["beforeunload"]


def test_copy_a_runs_briefing(open_page, agent, member, scope):
    add_many(member, scope, 40)
    sent = serve_briefing(agent, scope, budget=250)
    address = f"{SHOP}briefing/runs/{sent.receipt_id}/"
    page = open_page(member, address, permissions=["clipboard-read", "clipboard-write"])
    page.locator("details:has(#briefing-text) > summary").click()
    with time_stopped(page):
        page.get_by_role("button", name="Copy briefing").press("Enter")
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == sent.text


def test_make_a_project_and_change_its_settings(open_page, admin):
    page = open_page(admin, "/o/acme/projects/new/")
    expect(page.get_by_label("Name")).to_be_focused()
    page.keyboard.type("Blog")
    page.keyboard.press("Enter")
    expect(page).to_have_url("/o/acme/p/blog/")
    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Hold learned memories for review").press("Space")
    page.get_by_label("Memory slots").fill("5")
    page.get_by_role("button", name="Save settings").click()
    expect(page.get_by_label("Memory slots")).to_be_focused()
    page.get_by_label("Memory slots").fill("50")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Settings saved.")
    assert project_scope(admin, "blog").hold_learned


@pytest.mark.parametrize(
    "options", [{}, {"color_scheme": "dark", "viewport": PHONE}], ids=["light", "dark phone"]
)
def test_pages_are_accessible_and_fit(open_page, admin, scope, org_scope, options):
    write_file(admin, org_scope, "rules.md", content="W" * 8_000)
    add_memory(admin, scope, title="W" * 200, content="W" * 4_000)
    page = open_page(admin, **options)
    for path in (
        f"{SHOP}instructions/",
        f"{SHOP}briefing/?budget=500",
        f"{SHOP}settings/",
        "/o/acme/projects/new/",
    ):
        assert page.goto(path).ok
        assert_accessible(page)
        assert_fits(page)
