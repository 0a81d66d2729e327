from playwright.sync_api import expect

from memory.core.memories.editing import edit_memory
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
