import pytest
from playwright.sync_api import expect

from memory.core.memories import editing, notes
from tests.admin.helpers import fill
from tests.browser.helpers import PHONE, assert_accessible, assert_fits
from tests.factories import MembershipFactory, add_memory, fake_token


def run(page, action):
    page.locator("#action-toggle").check()
    page.get_by_label("Action:").select_option(action)
    page.get_by_role("button", name="Go").click()


def test_filter_approve_and_archive(open_page, admin, agent, scope):
    oldest = fill(admin, scope, "low")
    notes.remember(agent, scope, content="Wait for the spinner")
    page = open_page(admin, "/admin/")
    page.get_by_role("link", name="Learned").last.click()
    run(page, "approve")
    assert_accessible(page)
    page.get_by_label(f"High prunes “{oldest.title}”").check()
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_text(f"Pruned to make room, and now in the archive: “{oldest.title}”")).to_be_visible()
    page.get_by_role("link", name="Clear all filters").click()
    page.locator("#searchbar").fill("SPINNER")
    page.keyboard.press("Enter")
    expect(page.locator("#result_list tbody tr")).to_have_count(1)
    run(page, "archive")
    expect(page.get_by_text("Archived “Wait for the spinner”.")).to_be_visible()


def test_add_edit_and_revisions(open_page, admin, scope):
    page = open_page(admin, "/admin/")
    page.get_by_role("link", name="Add memory").click()
    page.get_by_label("Title").fill("Sample token")
    page.get_by_label("Content").fill(fake_token())
    page.get_by_role("button", name="Save").click()
    page.get_by_label("This is not a secret").check()
    assert_accessible(page)
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Sample token").click()
    page.get_by_label("Title").fill("Example token")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Example token").click()
    page.get_by_role("link", name="Revisions").click()
    expect(page.get_by_role("heading", name="Version 1: Sample token")).to_be_visible()


def test_switch_and_go_back_to_the_dashboard(open_page, admin):
    other = MembershipFactory(user=admin.user, role="admin").organization
    page = open_page(admin, "/admin/")
    page.get_by_label("Organization", exact=True).select_option(other.short_id)
    page.get_by_role("button", name="Switch").click()
    expect(page.get_by_text(f"{other} has no memories yet")).to_be_visible()
    page.get_by_role("link", name="Back to the dashboard").click()
    expect(page).to_have_url(f"/o/{other.short_id}/")


@pytest.mark.parametrize("options", [{}, {"color_scheme": "dark"}, {"viewport": PHONE}])
def test_pages_are_accessible_and_fit(open_page, admin, scope, options):
    memory = add_memory(admin, scope, title="x" * 200)
    page = open_page(admin, **options)
    for path in ("", f"{memory.pk}/change/", f"{memory.pk}/history/"):
        page.goto(f"/admin/memory/memory/{path}")
        assert_accessible(page)
        assert_fits(page)


def test_the_list_gives_content_room_and_sets_archived_rows_apart(open_page, admin, scope):
    editing.archive(admin, [add_memory(admin, scope, title="Old")])
    add_memory(admin, scope, title="A rather long title " * 8, content="Deploys go out on Tuesdays. " * 20)
    page = open_page(admin, "/admin/", viewport={"width": 1280, "height": 800})
    active, archived = page.locator("#result_list tbody tr").all()
    widths = active.locator("td, th").evaluate_all("cells => cells.map((cell) => cell.offsetWidth)")
    assert max(widths) == widths[2] >= 280
    assert page.locator(".results").evaluate("box => box.scrollWidth <= box.clientWidth")
    shade = "row => getComputedStyle(row).backgroundColor"
    assert active.evaluate(shade) != archived.evaluate(shade)
    assert_accessible(page)
