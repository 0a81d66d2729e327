from playwright.sync_api import expect

from memory.core.briefing.composing import compose
from tests.browser.helpers import PHONE, assert_accessible, assert_fits
from tests.factories import add_many, add_memory

URL = "/o/acme/p/shop/briefing/"


def test_typing_a_task_brings_a_memory_in(open_page, member, scope):
    add_memory(member, scope, title="Refunds take five days", importance="low")
    add_memory(member, scope, title="W" * 200, content="Long " * 400, importance="high")
    add_many(member, scope, 40)
    page = open_page(member, f"{URL}?budget=400")
    rows = page.locator("#verdicts .row")
    page.get_by_role("link", name="Next").click()
    expect(rows.last).to_contain_text("Refunds")
    page.get_by_label("Find a memory").press_sequentially("refunds")
    expect(rows).to_have_count(1)
    expect(rows).to_contain_text("Did not fit")

    task = page.get_by_label("Task")
    task.press_sequentially("test a refund")
    expect(page).to_have_url(f"{URL}?task=test+a+refund&budget=400&query=refunds")
    expect(rows).to_contain_text("relevant to the task")
    expect(rows.get_by_text("In", exact=True)).to_be_visible()
    expect(task).to_be_focused()
    expect(page.locator("#briefing-command")).to_contain_text("budget=400&task=test+a+refund")
    sent = compose(member, scope, budget=400, task="test a refund").text
    assert page.locator("#briefing-text").text_content() == sent

    page.get_by_role("link", name="List what is out").click()
    expect(rows.first).to_contain_text("WWW")
    expect(task).to_have_value("test a refund")
    assert_accessible(page)
    page.set_viewport_size(PHONE)
    assert_fits(page)
