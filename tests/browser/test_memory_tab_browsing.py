"""The Memory tab of a full project: its first screen, its sources, its drafts and its toasts."""

import pytest
from playwright.sync_api import expect

from memory.core.memories import editing
from memory.core.settings import configure
from memory.models import Memory
from tests.browser.helpers import assert_accessible, assert_fits, time_stopped
from tests.factories import add_many, add_memory, new_scope

TAB = "/o/acme/p/shop/"
LAPTOP, SMALL_PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 667}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


@pytest.mark.parametrize(("viewport", "rows"), [(LAPTOP, 5), (SMALL_PHONE, 2)], ids=["laptop", "phone"])
def test_the_first_screen_shows_memories_and_the_way_to_keys(open_page, admin, scope, viewport, rows):
    configure(admin, scope, max_memories=60)
    add_many(admin, scope, 60, content="A rule that takes more than two lines. " * 8)
    page = open_page(admin, TAB, viewport=viewport)
    expect(page.locator("#rows > li").nth(rows - 1)).to_be_in_viewport(ratio=0.99)
    page.locator("#open-filters").click()
    expect(page.get_by_label("Sort")).to_be_visible()
    assert_accessible(page)
    assert_fits(page)
    page.keyboard.press("Escape")
    button(page, "Add memory").click()
    expect(button(page, "Add Memory")).to_be_in_viewport(ratio=0.99)
    if viewport == SMALL_PHONE:
        page.get_by_label("Account").click()
    expect(page.get_by_role("link", name="Members")).to_be_in_viewport()
    page.get_by_role("link", name="Keys").click()
    expect(page).to_have_url("/o/acme/keys/")


def test_every_match_of_a_source_but_one_gets_paths(open_page, admin, scope):
    facts = add_many(admin, scope, 55)
    add_memory(admin, scope, title="By hand")
    page = open_page(admin, TAB)
    page.get_by_role("link", name="facts.md 55").click()
    expect(page.get_by_text("55 matches")).to_be_visible()
    page.get_by_label("Select all on this page").check()
    button(page, "Select all 55 that match").click()
    expect(page.get_by_text("55 selected")).to_be_visible()
    page.get_by_label(f"Select {facts[0].title}", exact=True).click()
    page.get_by_role("link", name="Next").click()
    expect(page.locator("input.select:checked")).to_have_count(5)
    button(page, "Set paths…").click()
    page.get_by_role("textbox", name="Paths").fill("web/")
    assert_accessible(page)
    button(page, "Set paths").click()
    expect(page.locator("#status")).to_contain_text("Set the paths of 54 memories")
    assert set(Memory.objects.filter(paths=["web/"])) == set(facts[1:])
    expect(page.locator("#bulk")).to_be_hidden()
    button(page, "Remove the filter facts.md").click()
    expect(page.get_by_text("56 memories")).to_be_visible()


def test_another_search_drops_the_matches_that_are_out_of_view(open_page, admin, scope):
    add_many(admin, scope, 55)
    add_memory(admin, scope, title="Zebra", content="Stripes")
    page = open_page(admin, TAB)
    page.get_by_label("Select Zebra").check()
    button(page, "Select all 56 that match").click()
    expect(page.get_by_text("56 selected")).to_be_visible()
    page.get_by_label("Search memory").fill("zebra")
    expect(page.get_by_text("1 selected")).to_be_visible()


def test_closing_the_add_form_asks_and_a_waiting_draft_is_announced(open_page, admin, scope):
    page = open_page(admin, TAB)
    button(page, "Add memory").click()
    page.get_by_label("Title").fill("Deploys")
    button(page, "Close").click()
    expect(page.get_by_text("Discard what you typed?")).to_be_visible()
    button(page, "Keep writing").click()
    page.goto(f"{TAB}settings/")
    page.goto(TAB)
    expect(page.locator("#drafts")).to_contain_text("A new memory is not saved yet: “Deploys”")
    assert_accessible(page)
    page.get_by_role("link", name="Continue").click()
    expect(page.get_by_label("Title")).to_have_value("Deploys")
    expect(page.locator("#drafts")).to_be_empty()
    button(page, "Close").click()
    button(page, "Discard").click()
    page.reload()
    expect(page.locator("#drafts")).to_be_empty()


def test_an_edit_to_a_moved_memory_keeps_its_text(open_page, admin, scope):
    memory = add_memory(admin, scope, title="Deploys")
    page = open_page(admin, TAB)
    button(page, "Edit Deploys").click()
    page.get_by_label("Content").fill("My text")
    page.goto(f"{TAB}memories/{memory.pk.hex}/")
    page.get_by_role("link", name="Continue").click()
    expect(page.get_by_label("Content")).to_have_value("My text")
    elsewhere = new_scope(admin)
    editing.move(admin, [memory], elsewhere)
    button(page, "Save").click()
    expect(page.locator("#status")).to_contain_text(f"now in the project “{elsewhere}”")
    expect(page.get_by_label("Content")).to_have_value("My text")


def test_a_toast_goes_by_itself_unless_it_has_the_focus_or_an_error(open_page, admin, scope):
    add_memory(admin, scope, title="First")
    moved = add_memory(admin, scope, title="Second")
    page = open_page(admin)
    page.clock.install()
    page.goto(TAB)
    button(page, "Archive First").click()
    button(page, "Undo").focus()
    expect(page.locator("#rows h3")).to_have_text(["Second"])
    toast = page.locator(".toast")
    with time_stopped(page):
        page.clock.fast_forward(60_000)
        expect(toast).to_be_visible()
        page.get_by_label("Search memory").focus()
        page.clock.fast_forward(60_000)
        expect(toast).to_have_count(0)
    editing.move(admin, [moved], new_scope(admin))
    button(page, "Archive Second").click()
    expect(toast).to_contain_text("Nothing was changed")
    page.clock.fast_forward(60_000)
    expect(toast).to_be_visible()
