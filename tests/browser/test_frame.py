"""What surrounds every page: the bar, the tabs and the toast. And a new project's guide."""

from playwright.sync_api import expect

from accounts.models import Organization, Project
from memory.core.memories.notes import remember
from memory.core.runs.receipts import serve_briefing
from tests.browser.helpers import PHONE, assert_accessible, assert_fits
from tests.factories import add_memory, make_key_actor

SHOP = "/o/acme/p/shop/"
IS_WHOLE = "e => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight"


def test_long_names_and_titles_on_a_phone(open_page, admin, scope):
    names = ["Acme Bicycle Works", "Customer support portal for the northern European branches"]
    Organization.objects.update(name=names[0])
    Project.objects.update(name=names[1])
    add_memory(admin, scope, title="W" * 200)
    page = open_page(admin, SHOP, viewport=PHONE, color_scheme="dark")
    for name in names:
        assert page.get_by_role("link", name=name).evaluate(IS_WHOLE), name
    page.locator("#rows").get_by_role("button", name="Archive").click()
    toast = page.locator(".toast")
    expect(toast).to_contain_text(f"“{'W' * 59}…”. Agents no longer get it.")
    assert toast.bounding_box()["height"] < PHONE["height"] / 4
    assert_accessible(page)
    assert_fits(page)


def test_every_tab_shows_on_a_phone(open_page, admin, agent, scope):
    remember(agent, scope, content="Review now has a count")
    page = open_page(admin, viewport=PHONE)
    for path, count in ((SHOP, 6), ("/o/acme/", 9)):
        page.goto(path)
        tabs = page.locator(".tabs a")
        expect(tabs.filter(has_text="Review")).to_contain_text("1")
        expect(tabs).to_have_count(count)
        for tab in tabs.all():
            expect(tab).to_be_in_viewport(ratio=0.99)


def test_undo_in_activity_shows_without_a_hover(open_page, admin, scope):
    add_memory(admin, scope)
    page = open_page(admin, f"{SHOP}activity/")
    undo = page.get_by_role("button", name="Undo").first
    assert undo.evaluate("e => e.checkVisibility({opacityProperty: true})")


def test_the_guide_is_ticked_off_on_return_from_the_terminal(open_page, admin, scope):
    add_memory(admin, scope)
    page = open_page(admin, SHOP)
    done = page.locator("#first-steps").get_by_role("img", name="Done")
    expect(done).to_have_count(1)
    serve_briefing(make_key_actor(admin, "agent", scope.project), scope, run="monday")
    page.evaluate("window.dispatchEvent(new Event('focus'))")
    expect(done).to_have_count(3)
    page.get_by_role("link", name="See what it was told").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("monday")
