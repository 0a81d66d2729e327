import pytest
from playwright.sync_api import expect

from memory.core.memories import editing, notes
from memory.core.settings import configure
from memory.models import Memory
from tests.browser.helpers import PHONE, assert_accessible, assert_fits, time_stopped
from tests.factories import add_many, add_memory, fake_token

TAB = "/o/acme/p/shop/"


@pytest.fixture(params=["mouse", "keyboard"])
def press(request):
    def press(page, name, role="button"):
        # A list that is being refreshed would take the control away mid-press.
        expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)
        control = page.get_by_role(role, name=name, exact=True)
        if request.param == "mouse":
            control.click()
        else:
            control.press("Space" if role in ("checkbox", "radio") else "Enter")

    return press


def titles(page):
    return page.locator("#rows h3")


def expect_toast(page, text):
    expect(page.get_by_role("status")).to_contain_text(text)


def test_add_with_a_suspected_secret(open_page, admin, scope, press):
    page = open_page(admin, TAB)
    press(page, "Add memory")
    expect(page.get_by_label("Title")).to_be_focused()
    page.keyboard.type("Sample")
    expect(page.get_by_text("6 / 200")).to_be_visible()
    page.get_by_label("Category", exact=True).select_option("infra")
    expect(page.locator("#id_category_helptext")).to_have_text("Where and how the system runs")
    page.get_by_label("Content").fill(fake_token())
    press(page, "Add Memory")
    expect(page.get_by_label("Content")).to_have_attribute("aria-invalid", "true")
    expect(page.get_by_label("Content")).to_be_focused()
    page.keyboard.press("Escape")
    press(page, "This is not a secret", "checkbox")
    press(page, "Add Memory")
    expect(titles(page)).to_have_text(["Sample"])
    expect(page.get_by_text("1 of 100")).to_be_visible()
    expect(page.get_by_label("Title")).to_be_focused()
    expect(page.get_by_label("Title")).to_be_empty()
    press(page, "Close")
    expect(page.get_by_role("button", name="Add memory")).to_be_focused()


def test_search_filters_and_page_live_in_the_url_and_outlast_an_action(open_page, admin, scope, press):
    facts = add_many(admin, scope, 52)
    add_memory(admin, scope, title="École", importance="high")
    page = open_page(admin, TAB)
    page.keyboard.press("/")
    page.keyboard.type("ecole")
    expect(titles(page)).to_have_text(["École"])
    page.locator("#open-filters").click()
    page.get_by_label("Filter by importance").select_option("medium")
    expect(page).to_have_url(f"{TAB}?q=ecole&importance=medium")
    page.keyboard.press("Escape")
    press(page, "Reset search and filters")
    expect(page).to_have_url(TAB)
    page.keyboard.type("fact")
    expect(page.get_by_text("52 matches")).to_be_visible()
    press(page, "Next", "link")
    press(page, f"Delete {facts[50].title}")
    expect(titles(page)).to_have_text([facts[51].title])
    expect(page.locator("#rows > li")).to_be_focused()
    expect(page).to_have_url(f"{TAB}?q=fact&page=2")
    press(page, "Undo")
    expect(titles(page)).to_have_count(2)
    page.go_back()
    expect(titles(page)).to_have_count(50)
    expect(page.get_by_label("Search memory")).to_have_value("fact")


def test_typing_outlasts_other_actions_and_a_stale_edit(open_page, admin, reviewer, scope, press):
    first = add_memory(admin, scope, title="First")
    add_memory(admin, scope, title="Second")
    page = open_page(admin, TAB)
    press(page, "Add memory")
    draft = page.get_by_role("form", name="New memory").get_by_label("Content")
    expect(page.get_by_label("Title")).to_be_focused()
    draft.fill("A draft")
    press(page, "Edit First")
    mine = page.get_by_role("form", name="Editing First").get_by_label("Content")
    expect(page.locator(".editor").get_by_label("Title")).to_be_focused()
    mine.fill("My text")
    press(page, "Archive Second")
    expect(titles(page)).to_have_text(["First"])
    page.get_by_label("Search memory").fill("nothing like it")
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    expect(mine).to_have_value("My text")
    press(page, "Reset search and filters")
    expect(page).to_have_url(TAB)

    editing.edit_memory(reviewer, first, content="Their text")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("Their text")
    expect(mine).to_have_value("My text")
    assert_accessible(page)
    press(page, "Save")
    expect(page.locator("#rows .clamp")).to_have_text("My text")
    expect(page.locator("#rows > li")).to_be_focused()
    expect(draft).to_have_value("A draft")


def test_archive_restore_trash_and_erase(open_page, admin, scope, press):
    add_memory(admin, scope, title="Long", content="word " * 300)
    page = open_page(admin, TAB)
    press(page, "Show more")
    press(page, "Show archived", "checkbox")
    expect(page).to_have_url(f"{TAB}?archived=1")
    press(page, "Archive Long")
    expect(page.get_by_text(f"archived by {admin.name}")).to_be_visible()
    press(page, "Show less")
    press(page, "Restore Long")
    expect(page.get_by_text("1 of 100")).to_be_visible()
    press(page, "Delete Long")
    press(page, "Trash 1", "link")
    press(page, "Erase Long")
    expect(page.get_by_role("button", name="Cancel")).to_be_focused()
    press(page, "Cancel")
    press(page, "Erase Long")
    press(page, "Erase for good")
    expect(page.get_by_text("The trash is empty")).to_be_visible()
    assert not Memory.objects.exists()


def test_clear_all_takes_two_deliberate_presses(open_page, admin, scope, press):
    add_many(admin, scope, 3)
    page = open_page(admin)
    page.clock.install()
    page.goto(TAB)
    button = page.locator("#clear-all")
    with time_stopped(page):
        button.dblclick()
        expect(button).to_have_text("Click again to confirm")
        page.clock.fast_forward(5000)
        expect(button).to_have_text("Clear all memories")
        assert Memory.objects.filter(status="active").count() == 3
        press(page, "Clear all memories")
        page.clock.fast_forward(500)
        press(page, "Click again to confirm")
        expect(button).to_have_text("Cleared")
    expect(titles(page)).to_have_count(0)
    press(page, "Undo")
    expect(titles(page)).to_have_count(3)


def test_approve_one_note_and_clear_the_rest(open_page, admin, agent, scope, press):
    for content in ("Keep this", "Drop this"):
        notes.remember(agent, scope, content=content)
    page = open_page(admin)
    page.clock.install()
    page.goto(TAB)
    press(page, "Auto memory 2", "link")
    expect(page).to_have_url(f"{TAB}?view=auto")
    press(page, "Approve Keep this")
    press(page, "High: prunes nothing", "radio")
    press(page, "Approve note")
    expect_toast(page, "at high importance")
    expect(titles(page)).to_have_text(["Drop this"])
    expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)
    with time_stopped(page):
        press(page, "Clear auto memory")
        page.clock.fast_forward(500)
        press(page, "Click again to confirm")
    expect(page.get_by_text("No learned notes")).to_be_visible()
    press(page, "Memories", "link")
    expect(titles(page)).to_have_text(["Keep this"])


@pytest.mark.parametrize(
    "options", [{}, {"color_scheme": "dark", "viewport": PHONE}], ids=["light", "dark phone"]
)
def test_every_view_is_accessible_and_fits(open_page, admin, agent, scope, org_scope, options):
    configure(admin, scope, max_memories=10)
    add_memory(admin, scope, title="W" * 200, content="W" * 4000, importance="low")
    first, *_ = add_many(admin, scope, 9)
    editing.archive(admin, [add_memory(admin, org_scope)])
    editing.delete(admin, [first])
    notes.remember(agent, scope, content="Noted")
    page = open_page(admin, **options)
    for path, buttons in {
        f"{TAB}?archived=1": ["Add memory", "Edit W"],
        f"{TAB}?view=auto": ["Approve Noted"],
        f"{TAB}?view=trash": ["Erase"],
        "/o/acme/memory/": [],
    }.items():
        page.goto(path)
        for name in buttons:
            page.get_by_role("button", name=name).click()
        expect(page.locator(".memory-form")).to_have_count(len(buttons))
        assert_accessible(page)
        assert_fits(page)


def test_row_actions_always_show_on_a_touch_screen(open_page, admin, scope):
    add_memory(admin, scope)
    phone = open_page(admin, TAB, viewport=PHONE, has_touch=True, is_mobile=True)
    expect(phone.locator(".row-actions")).to_have_css("opacity", "1")
    phone.get_by_role("button", name="Archive").tap()
    expect_toast(phone, "Archived")
