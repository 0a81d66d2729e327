from playwright.sync_api import expect

from tests.browser.helpers import PHONE, assert_accessible, assert_fits
from tests.factories import add_memory

URL = "/o/acme/p/shop/briefing/"


def test_typing_a_file_and_a_command_adds_their_steps(open_page, member, scope):
    add_memory(member, scope, title="Refunds take five days", paths=["pay/**"])
    add_memory(member, scope, title="W" * 200, content="Use uv. " * 200, commands=["pip install"])
    page = open_page(member, URL)
    page.get_by_label("Why was this not sent?").fill("refunds")
    expect(page.locator("#answers")).to_contain_text("this run opens no such file")
    files = page.get_by_label("Files that it opens")
    files.fill("../refund.py")
    expect(page.get_by_role("alert").filter(has_text="must be relative")).to_be_visible()
    files.fill("pay/refund.py")
    expect(page.locator("#answers")).to_contain_text("It is sent in step 2.")
    expect(files).to_be_focused()
    page.get_by_label("Command that it then runs").fill("pip install " + "w" * 100)
    expect(page.get_by_role("region", name="Text of step 3")).to_contain_text("NOT run")
    expect(page).to_have_url(URL)
    assert_accessible(page)
    page.set_viewport_size(PHONE)
    assert_fits(page)
