from playwright.sync_api import expect

from memory.common.limits import UPLOAD_BYTES
from memory.core.files.knowledge import get_file, write_file
from tests.browser.helpers import PHONE, assert_accessible, assert_fits

TAB = "/o/acme/p/shop/knowledge/"


def test_an_upload_asks_before_it_replaces(open_page, member, scope):
    page = open_page(member, TAB)
    last = page.locator("#uploads li").last

    def choose(*texts):
        files = [{"name": "index.txt", "mimeType": "text/plain", "buffer": text} for text in texts]
        page.locator("#documents-input").set_input_files(files)

    choose(b"One", b"Two")
    expect(last).to_contain_text("Stored as imported/index-2.md")
    for answer, result, text in [
        ("Cancel", "Not uploaded", "One"),
        ("Keep both", "Stored as imported/index-3.md", "One"),
        ("Replace", "version 2 of imported/index.md", "New"),
    ]:
        choose(b"New")
        expect(last).to_contain_text("imported/index.md is already there")
        last.get_by_role("button", name=answer).click()
        expect(last).to_contain_text(result)
        assert get_file(member, scope, "imported/index.md").content == text


def test_each_upload_has_its_result_and_the_switch_works_by_keyboard(open_page, member, scope, tmp_path):
    contents = {"a.pdf": b"broken", "b.txt": bytes(UPLOAD_BYTES + 1), "spec.html": b"<h1>Refunds</h1>"}
    for name, data in contents.items():
        (tmp_path / name).write_bytes(data)
    page = open_page(member, TAB)
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload documents").click()
    chooser.value.set_files([tmp_path / name for name in contents])
    expect(page.locator("#uploads li")).to_contain_text(
        ["Not uploaded", "20.0", "Stored as imported/spec.md"]
    )
    switch = page.get_by_role("switch")
    for on in (True, False):
        switch.press("Space")
        expect(switch).to_be_checked(checked=on)
        expect(switch).to_be_focused()
        assert get_file(member, scope, "imported/spec.md").rules_source == on
    assert_accessible(page)


def test_a_hit_opens_a_long_file_at_its_line(open_page, member, scope):
    sections = [f"## Part {n}\n\n{'Zebras cross here.' if n == 700 else 'Plain words.'}" for n in range(900)]
    write_file(member, scope, "imported/long.md", content="\n\n".join(sections))
    page = open_page(member, TAB, viewport=PHONE)
    page.get_by_role("searchbox").fill("zebra")
    page.get_by_role("link", name="imported/long.md, line 2803").click()
    expect(page.locator(".marked")).to_have_text("Zebras cross here.")
    expect(page.locator(".marked")).to_be_in_viewport()
    assert_fits(page)
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("zebra")
    expect(page.get_by_text("1 match")).to_be_visible()


def test_a_note_is_written_restored_deleted_and_brought_back(open_page, member, scope):
    page = open_page(member, TAB)
    page.get_by_role("link", name="New file").click()
    page.get_by_label("Name").fill("checkout")
    page.keyboard.press("Enter")
    for version, text in enumerate(["| 数 |\n|--:|\n| 1 |", "Second"], 1):
        page.get_by_role("textbox").fill(text)
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text(f"Version {version}")).to_be_visible()
    page.get_by_role("link", name="History").click()
    page.get_by_role("link", name="Version 1").click()
    page.get_by_role("button", name="Restore version 1").click()
    expect(page.get_by_role("link", name="Version 3 (current)")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="View file").click()
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("This file is in the trash")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("columnheader")).to_have_text("数")
    assert_accessible(page)
    page.goto(TAB)
    page.get_by_role("button", name="Delete notes/checkout.md").click()
    page.get_by_role("button", name="Restore notes/checkout.md").click()
    expect(page.get_by_role("link", name="notes/checkout.md")).to_be_visible()


def test_a_hit_in_a_table_or_a_list_opens_at_its_own_line(open_page, member, scope):
    words = ["zebra" if n == 43 else "ox" for n in range(60)]
    write_file(
        member, scope, "notes/table.md", content="| a |\n|---|\n" + "\n".join(f"| {w} |" for w in words)
    )
    write_file(member, scope, "notes/list.md", content="\n".join(f"- {w}" for w in words))
    page = open_page(member, viewport=PHONE)
    for link in ("notes/table.md, line 46", "notes/list.md, line 44"):
        page.goto(f"{TAB}?q=zebras")
        page.get_by_role("link", name=link).click()
        expect(page.locator(".marked")).to_have_text("zebra")
        expect(page.locator(".marked")).to_be_in_viewport()
