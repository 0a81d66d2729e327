import pytest
from playwright.sync_api import expect

from memory.core.review.queue import review_queue
from tests.browser.helpers import PHONE, assert_accessible, assert_fits
from tests.factories import fake_token
from tests.review_items import raise_one_of_each

TAB = "/o/acme/p/shop/review/"


@pytest.fixture(autouse=True)
def items(transactional_db, admin, agent, scope):
    raise_one_of_each(admin, agent, scope)


def expect_at(page, reason):
    expect(page.locator(f".review-item:has(.review-{reason})")).to_be_focused()


def test_a_reviewer_decides_one_of_each_kind_by_keyboard(open_page, reviewer, scope):
    page = open_page(reviewer, TAB)
    press = page.keyboard.press
    assert_accessible(page)
    for key in "jjk":
        press(key)
    press("a")
    expect(page.get_by_role("button", name="Save")).to_be_focused()
    for key, reason in [("Enter", "conflict"), ("2", "drift"), ("u", "conflict"), ("2", "drift")]:
        press(key)
        expect_at(page, reason)

    press("e")
    expect(page.get_by_label("Title")).to_be_focused()
    press("Tab")
    press("Control+a")
    page.keyboard.insert_text(fake_token())
    press("Control+Enter")
    expect(page.get_by_label("This is not a secret")).to_be_visible()
    expect(page.get_by_label("Content")).to_be_focused()
    expect(page.get_by_label("Content")).to_have_value(fake_token())
    press("Control+a")
    page.keyboard.type("Open /shop/cart")
    press("Control+Enter")
    expect_at(page, "duplicate")

    press("m")
    expect(page.get_by_label("Title")).to_be_focused()
    press("Enter")
    expect_at(page, "learned")
    assert_accessible(page)
    press("a")
    expect_at(page, "stale")
    expect(page.get_by_role("link", name="Review 1")).to_be_visible()
    press("s")
    expect(page.get_by_role("heading", name="Nothing to review")).to_be_visible()
    kept = set(scope.memories.filter(status="active", source="manual").values_list("content", flat=True))
    assert len(kept) == 6
    assert {"The proxy listens on 443", "Login is at /signin", "Open /shop/cart", "The cache is Redis"} < kept


def test_a_bulk_action_leaves_an_open_form_alone(open_page, reviewer):
    page = open_page(reviewer, "/o/acme/review/")
    expect(page.get_by_role("link", name="Review 6")).to_be_visible()
    page.get_by_role("button", name="Edit and approve").click()
    page.get_by_label("Title").fill("Half typed")
    page.get_by_label("Select Proxy port").press("x")
    page.get_by_label("Select Basket").check()
    expect(page.locator("#bulk").get_by_role("button", name="Approve")).to_be_disabled()
    page.keyboard.press("r")
    expect(page.locator(".review-item")).to_have_count(4)
    expect(page.get_by_role("status")).to_contain_text("Archived “Proxy port” and “Basket”.")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".review-item")).to_have_count(6)
    page.get_by_label("Title").press("Enter")
    expect(page.get_by_role("status")).to_contain_text("“Half typed”")


def test_a_member_reads_and_is_refused_on_a_phone(open_page, member, scope):
    page = open_page(member, TAB, viewport=PHONE)
    assert_fits(page)
    page.keyboard.type("jr")
    expect(page.get_by_role("status")).to_contain_text("This needs a reviewer or an admin")
    scope.refresh_from_db()
    assert len(review_queue(member, scope)) == 6
