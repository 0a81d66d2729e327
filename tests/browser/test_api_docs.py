from playwright.sync_api import expect

from tests.factories import make_token


def test_the_docs_page_needs_no_login_and_can_call_the_api(open_page, admin, project):
    page = open_page(None, "/api/v1/docs")
    expect(page.locator("html")).to_have_attribute("lang", "en")
    page.get_by_role("button", name="Authorize").click()
    page.locator(".modal-ux input").fill(make_token(admin))
    page.get_by_role("button", name="Apply credentials").click()
    page.locator(".modal-ux .btn-done").click()
    page.get_by_text("List projects", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text(str(project.pk))
