from playwright.sync_api import expect

from memory.core.findings.reports import report_finding
from tests.browser.helpers import PHONE, assert_accessible, assert_fits


def test_both_answers_by_keyboard(open_page, admin, agent, scope):
    report_finding(agent, scope, title="W" * 200, detail="w" * 4000)
    report_finding(agent, scope, title="No VAT", detail="Invoice 7 has none", rule="Invoices show VAT")
    report_finding(agent, scope, title="Guests can pay", detail="No login", rule="Buyers must sign in")
    page = open_page(admin, "/o/acme/p/shop/findings/", viewport=PHONE)

    def press(name, title):
        assert_accessible(page)
        assert_fits(page)
        place = page.locator("li.finding, .finding-form").filter(has_text=title)
        place.get_by_role("button", name=name).press("Enter")

    press("Intended", "Guests can pay")
    expect(page.get_by_label("Title")).to_have_value("Rejected bug report: Guests can pay")
    press("Save Correction", "Guests can pay")
    expect(page.get_by_role("status")).to_contain_text("Saved the memory")
    expect(page.locator("li.finding")).to_have_count(2)

    press("It’s a bug", "No VAT")
    expect(page.get_by_label("Rule", exact=True)).to_have_value("Invoices show VAT")
    press("Add the rule", "No VAT")
    page.get_by_role("link", name="rules.md, line 1").press("Enter")
    expect(page.get_by_role("main")).to_contain_text("Invoices show VAT")


def test_a_deleted_finding_comes_back_by_undo(open_page, member, scope):
    report_finding(member, scope, title="The cart is empty", detail="After a login")
    page = open_page(member, "/o/acme/p/shop/findings/", viewport=PHONE)
    page.get_by_label("More actions").click()
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No open findings")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("heading", name="The cart is empty")).to_be_visible()
    assert_fits(page)
