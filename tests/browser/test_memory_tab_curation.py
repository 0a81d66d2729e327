from playwright.sync_api import expect

from memory.core.memories import erasing, notes
from memory.core.runs.receipts import serve_briefing
from tests.browser.helpers import PHONE, assert_accessible, assert_fits
from tests.factories import add_many, add_memory

TAB = "/o/acme/p/shop/"
REFRESH = "htmx.trigger(document.body, 'memory-changed')"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_a_look_alike_shows_while_typing_and_is_replaced(open_page, admin, scope):
    add_memory(admin, scope, title="Database", content="The staging database runs Postgres 14")
    page = open_page(admin, TAB)
    button(page, "Add memory").click()
    expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)
    page.get_by_label("Title").fill("Staging database")
    content = page.get_by_label("Content")
    content.fill("The staging database runs Postgres 15")
    expect(page.locator("#look-alikes")).to_contain_text("conflict")
    page.keyboard.type(".")
    expect(content).to_have_value("The staging database runs Postgres 15.")
    assert_accessible(page)
    button(page, "Add and replace Database").click()
    expect(page.locator("#rows h3")).to_have_text(["Staging database"])
    button(page, "Undo").click()
    expect(page.locator("#rows h3")).to_have_text(["Database"])


def test_selecting_by_keyboard(open_page, admin, scope):
    add_many(admin, scope, 4)
    page = open_page(admin, TAB)
    page.get_by_label("Select all on this page").focus()
    for key in ("ArrowDown", "Space", "Shift+ArrowDown", "a", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_label("Medium", exact=True)).to_be_focused()
    assert_accessible(page)
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(page.locator("#rows .importance-high")).to_have_count(2)
    expect(page.locator("#bulk")).to_be_hidden()
    expect(page.locator("input.select").nth(1)).to_be_focused()


def test_a_selection_outlasts_a_refusal_and_a_refresh(open_page, admin, agent, scope):
    facts = add_many(admin, scope, 3)
    notes.remember(agent, scope, content="Noted")
    page = open_page(admin, TAB, viewport=PHONE, color_scheme="dark")
    page.locator("input.select").first.click()
    page.locator("input.select").last.click(modifiers=["Shift"])
    expect(button(page, "Approve… (1)")).to_be_visible()
    assert_fits(page)
    erasing.erase(admin, facts[:1])
    button(page, "Archive").click()
    expect(page.get_by_role("status")).to_contain_text("moved or erased")
    expect(page.get_by_text("4 selected")).to_be_visible()
    page.evaluate(REFRESH)
    expect(page.get_by_text("3 selected")).to_be_visible()
    button(page, "Move to organization (2)").click()
    expect(page.get_by_role("status")).to_contain_text("Moved 2 memories")


def test_cleaning_up_a_run(open_page, admin, agent, scope):
    for content, run in [("Sound", "good"), ("Wrong", "bad"), ("Worse", "bad")]:
        notes.remember(agent, scope, content=content, run=run)
    serve_briefing(agent, scope, run="later")
    page = open_page(admin, TAB)
    page.get_by_role("link", name="run bad").first.click()
    assert_accessible(page)
    button(page, "Archive all that match (2)").click()
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    page.get_by_role("link", name="Which runs were sent these?").click()
    expect(page.get_by_role("link", name="later")).to_be_visible()
    assert_accessible(page)
    page.go_back()
    button(page, "Reset search and filters").click()
    expect(page.locator("#rows h3")).to_have_text(["Sound"])


def test_a_press_outlasts_a_refresh_of_the_list(open_page, admin, scope):
    add_memory(admin, scope, title="First")
    page = open_page(admin, TAB)
    add_memory(admin, scope, title="Second")
    waiting = []
    page.route("**/edit/", lambda route: waiting.append(route))

    def refresh():
        with page.expect_response(f"**{TAB}?*"):
            page.evaluate(REFRESH)
        expect(page.locator("#listing.htmx-request")).to_have_count(0)

    button(page, "Edit First").hover()
    page.mouse.down()
    refresh()
    with page.expect_request("**/edit/"):
        page.mouse.up()
    refresh()
    waiting[0].continue_()
    expect(page.locator("#rows h3")).to_have_text(["Second", "First"])
    expect(page.get_by_role("form", name="Editing First").get_by_label("Title")).to_be_focused()
