"""The questions that come before something is pruned, erased or taken from every project."""

import pytest
from playwright.sync_api import expect

from memory.core.files import knowledge
from memory.core.findings.reports import report_finding
from memory.core.memories import editing
from memory.core.review.flags import flag_memory
from tests.admin.helpers import fill, stored
from tests.browser.helpers import PHONE, assert_accessible, assert_fits
from tests.factories import add_memory, new_scope

TAB = "/o/acme/p/shop/"
LOOKS = pytest.mark.parametrize("options", [{}, {"color_scheme": "dark", "viewport": PHONE}])


def check(page):
    assert_accessible(page)
    assert_fits(page)


@LOOKS
@pytest.mark.parametrize("way", ["bar", "page", "overview"])
def test_a_move_that_prunes(open_page, admin, scope, org_scope, way, options):
    oldest, memory = fill(admin, org_scope, "low"), add_memory(admin, scope, title="Mine", content="Shared")
    add_memory(admin, new_scope(admin), content="Shared")
    path = {"bar": TAB, "page": f"{TAB}memories/{memory.pk}/", "overview": "/o/acme/"}[way]
    page = open_page(admin, path, **options)
    if way == "bar":
        page.get_by_label("Select Mine").check()
    for answer in ("Cancel", "Move and prune"):
        page.get_by_role("button", name="Move").click()
        expect(page.get_by_label("What would be archived")).to_contain_text(oldest.title)
        check(page)
        page.get_by_role("button", name=answer).click()
        expect(page.locator(".question")).to_have_count(0)
    expect(page.get_by_role("status")).to_contain_text("Pruned to make room")
    assert stored(memory).scope == org_scope


@LOOKS
def test_the_admin_asks_and_undoes(open_page, admin, scope, org_scope, options):
    oldest, _ = fill(admin, org_scope, "low"), add_memory(admin, scope)
    page = open_page(admin, "/admin/memory/memory/?scope=project", **options)
    page.locator("#action-toggle").check()
    page.get_by_label("Action:").select_option("move_to_organization")
    page.get_by_role("button", name="Go").click()
    check(page)
    page.get_by_role("button", name="Move and prune").click()
    check(page)
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Undone.")).to_be_visible()
    assert (stored(oldest).status, page.url.endswith("?scope=project")) == ("active", True)


@LOOKS
def test_erasing_with_the_copies(open_page, admin, scope, options):
    text = "The back office opens with the word marzipan"
    editing.delete(admin, [add_memory(admin, scope, title="Mine", content=text)])
    add_memory(admin, new_scope(admin), title="x" * 200, content=text)
    add_memory(admin, scope, title="Mine too", content="The back office opens with a word")
    knowledge.write_file(admin, scope, "api.md", content=text, append=True)
    page = open_page(admin, f"{TAB}?view=trash", **options)
    page.get_by_role("button", name="Erase Mine").click()
    expect(page.get_by_label("Copies", exact=True).get_by_role("checkbox")).to_be_checked()
    expect(page.get_by_label("Possible copies").get_by_role("checkbox")).not_to_be_checked()
    check(page)
    page.get_by_role("button", name="Erase for good").click()
    expect(page.get_by_role("status")).to_contain_text("Erased with it: 1 other memory.")


@LOOKS
def test_erasing_a_file_with_the_finding_that_quotes_it(open_page, admin, agent, scope, options):
    text = "The back office opens with the word marzipan"
    knowledge.write_file(admin, scope, "api.md", content=text)
    report_finding(agent, scope, title="Locked out", detail="It did not open", rule=text)
    page = open_page(admin, f"{TAB}knowledge/file/api.md", **options)
    page.get_by_role("link", name="Erase").click()
    expect(page.get_by_role("checkbox", name="Locked out")).to_be_checked()
    check(page)
    page.get_by_role("button", name="Erase for good").click()
    expect(page.get_by_role("status")).to_contain_text("Erased with it: 1 finding.")


@LOOKS
@pytest.mark.parametrize("keys", ["jr", "jxr"])
def test_review_asks_by_keyboard_and_in_bulk(open_page, admin, agent, scope, org_scope, keys, options):
    shared = add_memory(admin, org_scope)
    flag_memory(agent, scope, shared.short_id, reason="Not here")
    page = open_page(admin, f"{TAB}review/", **options)
    page.keyboard.type(keys)
    expect(page.get_by_role("button", name="Cancel")).to_be_focused()
    check(page)
    assert stored(shared).status == "active"
    page.get_by_role("button", name="Archive for every project").click()
    expect(page.get_by_text("Nothing to review")).to_be_visible()


@LOOKS
def test_deleting_a_selection_that_has_an_organization_memory(open_page, admin, scope, org_scope, options):
    shared, own = add_memory(admin, org_scope, title="x" * 200), add_memory(admin, scope)
    other = new_scope(admin)
    page = open_page(admin, TAB, **options)
    page.locator("#select-all").check()
    for answer in ("Cancel", "Delete for every project"):
        page.locator("[data-bulk=delete]").click()
        expect(page.get_by_label("Every project", exact=True)).to_have_text(f"{other}, Shop")
        expect(page.get_by_role("button", name="Cancel")).to_be_focused()
        check(page)
        assert stored(own).status == "active"
        page.get_by_role("button", name=answer).click()
        expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_role("status")).to_contain_text("Moved 2 memories to the trash.")
    expect(page.locator("#bulk")).to_be_hidden()
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Restore for every project").click()
    expect(page.get_by_role("status")).to_contain_text("Undone.")
    assert stored(shared).status == "active"


def test_a_form_is_sent_again_once_agreed_to(open_page, admin, scope, org_scope):
    shared = add_memory(admin, org_scope)
    page = open_page(admin, TAB)
    page.locator("#select-all").check()
    page.locator("[data-bulk=importance]").click()
    page.get_by_role("radio", name="High").check()
    page.get_by_role("button", name="Set importance", exact=True).click()
    page.get_by_role("button", name="Change for every project").click()
    expect(page.get_by_role("status")).to_contain_text("to high importance")
    assert stored(shared).importance == "high"


@LOOKS
@pytest.mark.parametrize("role", ["admin", "reviewer"])
def test_accepting_a_correction_for_every_project(open_page, request, agent, scope, org_scope, role, options):
    shared = add_memory(
        request.getfixturevalue("admin"), org_scope, title="Use npm", content="Install with npm"
    )
    flag_memory(agent, scope, shared.short_id, reason="The lock file is pnpm's", correction="pnpm, never npm")
    page = open_page(request.getfixturevalue(role), f"{TAB}review/", **options)
    page.get_by_role("button", name="Accept the correction").click()
    expect(page.get_by_label("Every project", exact=True)).to_have_text("Shop")
    expect(page.get_by_label("Title")).to_be_editable(editable=role == "admin")
    check(page)
    page.get_by_role("button", name="Save for every project").click()
    expect(page.get_by_role("status")).to_contain_text("Corrected “pnpm, never npm”.")
    expect(page.get_by_role("button", name="Undo")).to_have_count(1 if role == "admin" else 0)
