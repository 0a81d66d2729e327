from playwright.sync_api import expect

from memory.common.origins import Origin
from memory.core.memories import notes
from memory.models import Memory
from tests.browser.helpers import PHONE, assert_accessible, assert_fits
from tests.factories import add_memory

SHOP = "/o/acme/p/shop/"
LONG = "packages/" + "storefront-" * 15 + "/**"


def test_paths_are_typed_shown_filtered_and_kept_in_the_history(open_page, admin, scope):
    add_memory(admin, scope, title="For all")
    add_memory(admin, scope, title="Far away", paths=[LONG, "<b>"])
    page = open_page(admin, SHOP)
    page.locator("#open-add").click()
    page.get_by_label("Title").fill("Components")
    page.get_by_label("Content").fill("Use the composition API.")
    paths = page.get_by_role("textbox", name="Paths")
    paths.fill("*.vue\n../web")
    page.get_by_role("button", name="Add Memory", exact=True).click()
    expect(page.get_by_text("Pattern 2 does not")).to_be_visible()
    expect(paths).to_have_value("*.vue\n../web")
    paths.fill("*.vue\nweb/")
    page.get_by_role("button", name="Add Memory", exact=True).click()
    expect(page.locator(".badge-paths").first).to_contain_text("*.vue+1")
    assert_accessible(page)

    page.locator("#open-filters").click()
    page.get_by_label("Applies to this path").fill("src/Cart.vue")
    expect(page.locator("#rows h3")).to_have_text(["Components", "For all"])
    page.get_by_label("Filter by paths").select_option("scoped")
    expect(page.locator("#rows h3")).to_have_text(["Components"])
    page.reload()
    page.get_by_label("Edit Components").click()
    expect(paths).to_have_value("*.vue\nweb/")
    paths.fill("")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Reset search and filters").click()
    expect(page.locator("#rows h3")).to_have_count(3)
    page.set_viewport_size(PHONE)
    assert_fits(page)

    Memory.objects.update(origin=Origin("web/AGENTS.md", "Style")._asdict())
    page.get_by_role("link", name="Components").click()
    expect(page.locator(".field-change")).to_have_text("Paths: *.vue web/ → everywhere")
    expect(page.locator(".about")).to_contain_text("web/AGENTS.md, under “Style”")


def test_a_reviewer_sees_a_notes_paths_and_can_change_them(open_page, admin, agent, scope):
    note = notes.remember(agent, scope, content="Run the stub first", paths=[LONG]).memory
    page = open_page(admin, f"{SHOP}review/", viewport=PHONE)
    expect(page.locator(".badge-paths")).to_contain_text(LONG)
    assert_fits(page)
    page.locator("[data-verdict=edit]").click()
    page.get_by_role("textbox", name="Paths").fill("tests/")
    page.locator(".memory-form").get_by_role("button", name="Approve").click()
    expect(page.locator(".review-item")).to_have_count(0)
    note.refresh_from_db()
    assert (note.source, note.paths) == ("manual", ["tests/"])
