from playwright.sync_api import expect

from tests.browser.helpers import assert_accessible
from tests.core.transfer.helpers import VERSION_1, as_version_1, sample


def test_import_an_export_download_it_and_undo(open_page, admin, scope):
    page = open_page(admin, "/o/acme/p/shop/import/")
    page.get_by_label("Files", exact=True).set_input_files(VERSION_1)
    expect(page.locator("#import-summary")).to_contain_text("4 files, 1 finding, 1 code map, 3 settings")
    assert_accessible(page)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("3 new memories")

    settings = open_page(admin, "/o/acme/p/shop/settings/")
    with settings.expect_download() as download:
        settings.get_by_role("link", name="Export JSON").click()
    assert as_version_1(download.value.path().read_bytes())["files"] == sample()["files"]

    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("main")).not_to_contain_text("/signin")
    assert not scope.findings.exists()
