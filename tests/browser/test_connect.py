from playwright.sync_api import expect

from tests.browser.helpers import PHONE, assert_accessible, assert_fits, time_stopped


def test_from_an_empty_project_to_connected_by_keyboard(open_page, member, project, live_server):
    page = open_page(
        member, "/o/acme/p/shop/", viewport=PHONE, permissions=["clipboard-read", "clipboard-write"]
    )
    page.get_by_role("link", name="Connect an agent").press("Enter")
    with time_stopped(page):
        page.get_by_role("button", name="Copy the connect command").press("Enter")
        expect(page.get_by_role("button", name="Copy the connect command")).to_have_text("Copied")
    command = page.evaluate("navigator.clipboard.readText()")
    assert command == f"carryover connect --base-url {live_server.url} --project shop"
    page.get_by_role("button", name="Create key").press("Enter")
    expect(page.get_by_role("button", name="Copy the key")).to_be_focused()
    with time_stopped(page):
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name="Copy the key")).to_have_text("Copied")
    token = page.evaluate("navigator.clipboard.readText()")
    expect(page.locator("#connected")).to_contain_text("None yet")

    url = page.locator("#try").inner_text().split()[-1].strip("'")
    assert page.request.get(url, headers={"Authorization": f"Bearer {token}"}).ok
    expect(page.locator("#connected")).to_contain_text("CI connected", timeout=15_000)
    expect(page.locator("#token")).to_have_text(token)
    assert_accessible(page)
    assert_fits(page)

    page.reload()
    assert token not in page.content()
    page.get_by_role("link", name="Last run").press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(member.user.email)
