from playwright.sync_api import expect

from memory.core.search.meaning.model import configured
from tests import tiny_model
from tests.browser.helpers import PHONE, assert_accessible, assert_fits
from tests.core.search.helpers import work_off
from tests.factories import add_many


def test_progress_moves_on_while_the_form_keeps_what_is_typed(open_page, admin, scope, settings, tmp_path):
    settings.EMBEDDING_MODEL = str(tiny_model.build(tmp_path / "tiny"))
    configured().load()
    add_many(admin, scope, 40)
    page = open_page(admin, "/o/acme/p/shop/settings/", viewport=PHONE)
    expect(page.locator("#semantic-status")).to_contain_text("0 of 40")
    assert_accessible(page)
    assert_fits(page)
    page.get_by_label("Description").fill("Half a thought")
    work_off(configured())
    expect(page.locator("#semantic-status")).to_contain_text("Up to date: 40 texts", timeout=15_000)
    expect(page.get_by_label("Description")).to_have_value("Half a thought")
    expect(page.get_by_label("Description")).to_be_focused()
