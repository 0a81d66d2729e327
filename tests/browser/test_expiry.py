from playwright.sync_api import expect

from tests.browser.helpers import PHONE, assert_accessible, assert_fits
from tests.clock import DAY
from tests.factories import add_memory


def test_an_expiry_is_typed_shown_and_cleared(open_page, admin, scope):
    add_memory(admin, scope, title="Deploy freeze")
    page = open_page(admin, "/o/acme/p/shop/")
    expires, save = page.get_by_role("textbox", name="Expires"), page.get_by_role("button", name="Save")
    page.get_by_label("Edit Deploy freeze").click()
    expires.fill("2020-01-01")
    save.click()
    expect(page.get_by_text("2020-01-01 has passed")).to_be_visible()
    expect(expires).to_have_value("2020-01-01")
    expires.fill(DAY)
    save.click()
    expect(page.locator("#rows").get_by_text(f"until {DAY}")).to_be_visible()
    page.get_by_label("Edit Deploy freeze").click()
    expect(expires).to_have_value(DAY)
    assert_accessible(page)
    page.set_viewport_size(PHONE)
    assert_fits(page)
    expires.fill("")
    save.click()
    expect(page.locator("#rows").get_by_text(f"until {DAY}")).to_have_count(0)
