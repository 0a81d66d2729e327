from playwright.sync_api import expect

from memory.core.memories.editing import edit_memory
from memory.core.runs.receipts import serve_briefing
from tests.browser.helpers import PHONE, assert_accessible, assert_fits
from tests.factories import add_memory, new_scope


def test_restore_share_and_undo_by_keyboard(open_page, admin, scope):
    memory = add_memory(admin, scope, title="W" * 200, content="Deploys run at noon")
    add_memory(admin, new_scope(admin), content=memory.content)
    edit_memory(admin, memory, content="Deploys run at night")
    page = open_page(admin, f"/o/acme/p/shop/memories/{memory.short_id}/", viewport=PHONE)

    def press(name):
        assert_accessible(page)
        assert_fits(page)
        page.get_by_role("main").get_by_role("button", name=name).first.press("Enter")

    press("Restore version 1")
    expect(page.get_by_role("heading", name="Version 3 (current)")).to_be_visible()

    page.goto("/o/acme/")
    press("Move to the organization")
    expect(page.get_by_role("status")).to_contain_text("Archived 1 copy")
    expect(page.get_by_text("Held by several projects")).to_have_count(0)

    page.get_by_role("link", name="Activity").press("Enter")
    page.wait_for_url("**/activity/")
    press("Undo")
    expect(page.get_by_role("main")).to_contain_text("Reverted 2 memories")


def test_a_memory_is_curated_on_its_own_page(open_page, admin, agent, scope):
    memory = add_memory(
        admin, scope, title="Deploys", content="Run `make deploy`:\n- at noon\n- never on Friday"
    )
    serve_briefing(agent, scope, run="nightly")
    page = open_page(admin, "/o/acme/p/shop/", viewport=PHONE)
    expect(page.locator(".row-text code")).to_have_text("make deploy")
    page.get_by_role("link", name="Deploys").click()

    def press(name):
        expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)
        page.get_by_role("main").get_by_role("button", name=name, exact=True).click()

    press("Edit")
    press("Cancel")
    press("Edit")
    page.get_by_label("Content").fill(memory.content.replace("noon", "night"))
    press("Save")
    expect(page.locator(".memory-text li").first).to_have_text("at night")
    press("Compare")
    expect(page.locator(".comparison")).to_contain_text("noon")
    expect(page.get_by_role("link", name="nightly")).to_be_visible()
    assert_accessible(page)
    assert_fits(page)
    for action in ("Archive", "Restore", "Delete"):
        press(action)
    expect(page.get_by_text("in the trash", exact=True)).to_be_visible()
    press("Erase…")
    press("Erase for good")
    page.wait_for_url("**/p/shop/")
    expect(page.get_by_text("earlier versions are erased")).to_be_visible()
