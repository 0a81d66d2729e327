from playwright.sync_api import expect

from tests.browser.helpers import PHONE, assert_accessible, assert_fits


def test_from_an_empty_project_to_connected_by_keyboard(open_page, member, project, live_server):
    page = open_page(
        member, "/o/acme/p/shop/", viewport=PHONE, permissions=["clipboard-read", "clipboard-write"]
    )
    page.get_by_role("link", name="Connect an agent").press("Enter")
    page.get_by_role("radio", name="Claude Code").press("ArrowDown")
    expect(page.locator("#command")).to_contain_text(f"connect cursor --base-url {live_server.url}")
    page.get_by_role("button", name="Create key").press("Enter")
    expect(page.get_by_text("Copy the key “Cursor” now")).to_be_visible()
    expect(page.get_by_role("button", name="Copy the key")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Copy the key")).to_have_text("Copied")
    token = page.evaluate("navigator.clipboard.readText()")

    page.get_by_role("radio", name="curl").check()
    expect(page.locator("#command")).to_contain_text("curl -H")
    expect(page.locator("#token")).to_have_text(token)
    expect(page.locator("#connection")).to_have_text("Waiting for the first request…")
    assert_accessible(page)
    assert_fits(page)

    url = page.locator("#command").inner_text().split()[-1].strip("'")
    assert page.request.get(url, headers={"Authorization": f"Bearer {token}"}).ok
    expect(page.locator("#connection")).to_contain_text("Connected")
    expect(page.locator("[hx-trigger^=every]")).to_have_count(0)

    page.reload()
    expect(page.get_by_role("radio", name="curl")).to_be_checked()
    assert token not in page.content()
