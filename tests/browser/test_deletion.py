from playwright.sync_api import expect

from tests.factories import add_memory


def test_a_project_is_exported_and_then_deleted_by_name(open_page, admin, scope):
    add_memory(admin, scope, title="Worth keeping")
    page = open_page(admin, "/o/acme/p/shop/settings/")
    page.get_by_role("link", name="Delete project").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export Shop").click()
    assert "Worth keeping" in download.value.path().read_text()
    for typed, answer in (("Shoe", "Type the name exactly: Shop"), ("Shop", "Shop was deleted.")):
        page.get_by_label("Type its name to confirm").fill(typed)
        page.get_by_role("button", name="Delete project").click()
        expect(page.get_by_text(answer)).to_be_visible()
