from playwright.sync_api import expect

from memory.core.memories.notes import remember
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


def test_a_long_result_leaves_the_last_item_in_reach_on_a_phone(open_page, admin, agent, scope):
    add_memory(admin, scope, title="The database " * 8, content="Production runs PostgreSQL 15")
    remember(agent, scope, content="Production runs PostgreSQL 17", expires_at=DAY)
    remember(agent, scope, content="Invoices go out on Mondays")
    page = open_page(admin, "/o/acme/p/shop/review/", viewport=PHONE)
    page.locator(".review-item [data-verdict=use_note]").click()
    page.get_by_label("Title").press("Enter")
    expect(page.locator("#status")).to_contain_text(f"now holds until {DAY}")
    page.locator(".review-item [data-verdict=archive]").click()
    expect(page.locator(".review-item")).to_have_count(0)
