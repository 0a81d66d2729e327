"""Forms that stay open while something changes: a colleague's edit, a new flag, or the end of the login."""

import pytest
from playwright.sync_api import expect

from memory.core.files.knowledge import get_file, write_file
from memory.core.findings.reports import report_finding
from memory.core.memories import editing, notes
from memory.core.review.flags import flag_memory
from memory.core.review.queue import review_queue
from memory.models import Memory
from tests.browser.helpers import assert_accessible
from tests.factories import MembershipFactory, add_memory

SHOP = "/o/acme/p/shop/"


def press(page, name):
    """Press a button and wait for the reply to what it posts."""
    with page.expect_response(lambda reply: reply.request.method == "POST"):
        page.get_by_role("button", name=name, exact=True).click()


def come_back(page, way):
    page.on("dialog", lambda dialog: dialog.accept())
    if way == "reload":
        page.reload()
    else:
        page.goto("/o/acme/")
        page.go_back()


def edit_in_review(page, title):
    item = page.locator(".review-item").filter(has=page.get_by_role("heading", name=title))
    item.locator('[data-verdict="edit"]').click()
    return item.get_by_label("Content")


@pytest.mark.parametrize("way", ["reload", "back"])
def test_the_conflict_notice_on_instructions_comes_again(open_page, admin, member, scope, way):
    page = open_page(member, f"{SHOP}instructions/")
    page.locator("#editor-text").fill("Mine")
    write_file(admin, scope, "rules.md", content="Theirs")
    press(page, "Save")
    expect(page.locator("#editor-theirs")).to_have_text("Theirs")
    page.locator("#editor-text").fill("Mine, reworded")
    come_back(page, way)
    expect(page.locator("#editor-text")).to_have_value("Mine, reworded")
    press(page, "Save")
    assert get_file(admin, scope, "rules.md").content == "Theirs"
    expect(page.locator("#editor-theirs")).to_have_text("Theirs")

    # With the notice on the page, Save replaces their text. The next draft starts from that save.
    press(page, "Save")
    expect(page.locator("#status")).to_contain_text("saved")
    page.locator("#editor-text").fill("Mine, once more")
    page.reload()
    press(page, "Save")
    assert get_file(admin, scope, "rules.md").content == "Mine, once more"


@pytest.mark.parametrize("mine", ["Mine", "Old"])
@pytest.mark.parametrize("door", ["tab", "admin"])
def test_the_conflict_notice_on_a_memory_comes_again(open_page, admin, member, scope, door, mine):
    memory = add_memory(admin, scope, title="Port", content="Old")
    page = open_page(admin)
    page.on("dialog", lambda dialog: dialog.accept())

    def open_form():
        page.goto(SHOP if door == "tab" else f"/admin/memory/memory/{memory.pk}/change/")
        if door == "tab":
            page.get_by_role("button", name="Edit Port").click()
        return page.get_by_label("Content")

    open_form().fill(mine)
    editing.edit_memory(member, memory, content="Theirs")
    press(page, "Save")
    expect(page.get_by_role("main")).to_contain_text("Saving again replaces")
    expect(open_form()).to_have_value(mine)
    press(page, "Save")
    assert Memory.objects.get().content == "Theirs"
    expect(page.get_by_role("main")).to_contain_text("Saving again replaces")
    press(page, "Save")
    assert Memory.objects.get().content == mine


def test_each_review_item_has_its_own_draft(open_page, reviewer, agent, scope):
    for content in ("The cache is Redis", "Invoices go out on Fridays"):
        notes.remember(agent, scope, content=content)
    page = open_page(reviewer, f"{SHOP}review/")
    edit_in_review(page, "The cache").fill("The cache is Valkey")
    expect(edit_in_review(page, "Invoices")).to_have_value("Invoices go out on Fridays")
    come_back(page, "reload")
    expect(edit_in_review(page, "Invoices")).to_have_value("Invoices go out on Fridays")
    expect(edit_in_review(page, "The cache")).to_have_value("The cache is Valkey")


@pytest.mark.parametrize("kind", ["flagged memory", "note"])
def test_a_flag_that_arrives_during_an_edit_is_shown(open_page, admin, reviewer, agent, scope, kind):
    if kind == "note":
        memory = notes.remember(agent, scope, content="The port is 80").memory
    else:
        memory = add_memory(admin, scope, title="The port", content="The port is 80")
        flag_memory(agent, scope, memory.short_id, reason="Refused")
    page = open_page(reviewer, f"{SHOP}review/")
    edit_in_review(page, "The port").fill("The port is 443")
    flag_memory(admin, scope, memory.short_id, reason="Staging uses 8443")
    page.get_by_label("Content").press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("Staging uses 8443")
    # The queue has loaded again, and the form is under its item.
    expect(page.locator(".review-evidence", has_text="Staging uses 8443")).to_be_visible()
    expect(page.locator(".review-item").get_by_label("Content")).to_have_value("The port is 443")
    assert_accessible(page)
    page.get_by_label("Content").press("Control+Enter")
    expect(page.get_by_role("heading", name="Nothing to review")).to_be_visible()
    expect(page.locator("#queue form")).to_have_count(0)
    scope.refresh_from_db()
    assert (Memory.objects.get().content, review_queue(admin, scope)) == ("The port is 443", [])


def test_a_review_draft_never_replaces_an_edit_unseen(open_page, admin, reviewer, agent, scope):
    memory = add_memory(admin, scope, title="The port", content="The port is 80")
    flag_memory(agent, scope, memory.short_id, reason="Refused")
    page = open_page(reviewer, f"{SHOP}review/")
    edit_in_review(page, "The port").fill("Mine")
    editing.edit_memory(admin, memory, content="Theirs")
    page.on("dialog", lambda dialog: dialog.accept())
    for _ in range(2):
        page.reload()
        expect(edit_in_review(page, "The port")).to_have_value("Mine")
        press(page, "Save")
        expect(page.get_by_role("alert")).to_contain_text("Theirs")
    assert Memory.objects.get().content == "Theirs"


def test_restoring_a_version_after_an_edit_shows_both_texts(open_page, admin, member, scope):
    for content in ("First", "Second"):
        write_file(admin, scope, "rules.md", content=content)
    page = open_page(admin, f"{SHOP}knowledge/history/rules.md?version=1")
    write_file(member, scope, "rules.md", content="Theirs")
    press(page, "Restore version 1")
    assert get_file(admin, scope, "rules.md").content == "Theirs"
    expect(page.locator("#status")).to_contain_text("Not restored")
    expect(page.locator(".diff-mark")).to_have_text(["Theirs", "First"])
    press(page, "Restore version 1")
    assert get_file(admin, scope, "rules.md").content == "First"


def test_restoring_a_memory_after_an_edit_shows_both_texts(open_page, admin, member, scope):
    memory = add_memory(admin, scope, title="Port", content="First")
    editing.edit_memory(admin, memory, content="Second")
    page = open_page(admin, f"{SHOP}memories/{memory.pk.hex}/")
    editing.edit_memory(member, memory, content="Theirs")
    press(page, "Restore version 1")
    expect(page.locator("#current")).to_contain_text("Theirs")
    assert Memory.objects.get().content == "Theirs"
    press(page, "Restore version 1")
    assert Memory.objects.get().content == "First"


def test_adding_the_rule_again_after_back_adds_it_once(open_page, admin, agent, scope):
    report_finding(agent, scope, title="No VAT", detail="Invoice 7", rule="Invoices show VAT")
    page = open_page(admin, f"{SHOP}findings/")
    press(page, "It’s a bug")
    press(page, "Add the rule")
    expect(page.locator("#status")).to_contain_text("Added the rule")
    page.go_back()
    press(page, "Add the rule")
    assert get_file(admin, scope, "rules.md").content == "Invoices show VAT"
    expect(page.locator("#status")).to_contain_text("already")


def test_show_all_in_the_admin_stays_in_its_organization(open_page, admin, scope):
    add_memory(admin, scope, title="Ours")
    other = MembershipFactory(user=admin.user, role="admin").organization
    page = open_page(admin, "/admin/memory/memory/?organization=acme&q=nothing&source=learned")
    page.context.new_page().goto(f"/o/{other.short_id}/")
    page.get_by_role("link", name="Show all").click()
    expect(page.get_by_role("link", name="Ours")).to_be_visible()


@pytest.mark.parametrize("path", [f"{SHOP}settings/", "/o/acme/delete/"])
def test_an_export_after_the_login_has_ended_saves_no_file(open_page, admin, scope, path):
    page, downloads = open_page(admin, path), []
    page.on("download", lambda download: downloads.append(download.suggested_filename))
    export = page.locator('a[download][href*="/shop/"]').first
    with page.expect_download():
        export.click()
    page.context.clear_cookies(name="sessionid")
    export.click()
    expect(page.locator("#status")).to_contain_text("Your login has ended")
    assert len(downloads) == 1
    assert downloads[0].endswith(".json")
    assert "shop" in downloads[0]
