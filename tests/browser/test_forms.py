"""What every form gets from static/js/forms.js."""

import time

import pytest
from playwright.sync_api import expect

from accounts.invitations import invite
from accounts.models import ApiKey, Project, User
from accounts.setup import setup_path
from memory.core.files.knowledge import get_file, write_file
from memory.core.findings.reports import report_finding
from memory.models import Memory
from tests.access import world
from tests.access.rules import RULES
from tests.browser.helpers import assert_accessible
from tests.factories import PASSWORD, fake_token

SHOP = "/o/acme/p/shop/"
ASKS = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"
TEXT = "form[method=post]:not([hx-trigger]) :is(textarea, [type=text], [type=email]):not([data-no-draft])"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def log_in(page, actor):
    page.locator("[name=login]").fill(actor.user.email)
    page.locator("[name=password]").fill(PASSWORD)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def double_click(page, name):
    """On a slow line: the second click comes when the first is sent and not yet answered."""
    posts = []

    def delay(route):
        if route.request.method == "POST":
            posts.append(route.request.url)
            time.sleep(0.3)
        route.continue_()

    page.route(page.url, delay)
    with page.expect_navigation():
        button(page, name).evaluate("(button) => { button.click(); setTimeout(() => button.click(), 100); }")
    assert len(posts) == 1


def test_every_form_keeps_its_text_and_asks_before_leaving(open_page, client, admin, member, project):
    ids = world.build(admin, member, project)
    client.force_login(admin.user)
    page, tried = open_page(admin), []
    for rule in RULES:
        behind_login = rule.who not in ("anyone", "nobody") and rule.door in ("page", "admin")
        if rule.method != "GET" or not behind_login or rule.place == "organization":
            continue
        path = rule.target.format(**ids["project"])
        html = client.get(path).getvalue()
        if b"<html" not in html or html.count(b'method="post"') < (2 if rule.door == "page" else 1):
            continue
        page.goto(path)
        assert not page.evaluate(ASKS), path
        text = page.locator(f'{TEXT}:not([autocomplete="one-time-code"]):visible').first
        if text.count():
            text.fill("Typed")
            assert page.evaluate(ASKS), path
            page.reload()
            expect(text).to_have_value("Typed")
            button(page, "Discard it").click()
            assert not page.evaluate(ASKS), path
            tried.append(path)
    assert len(tried) >= 10, tried
    assert page.evaluate("sessionStorage.length") <= 1


def test_back_never_puts_old_text_under_a_new_version(open_page, admin, member, scope):
    page = open_page(member, f"{SHOP}instructions/")
    text = page.locator("#editor-text")
    text.fill("Mine")
    button(page, "Save").click()
    expect(page.locator("#status")).to_contain_text("saved")
    page.goto("/o/acme/")
    write_file(admin, scope, "rules.md", content="Their rule", append=True)
    page.go_back()
    text.press_sequentially("More ")
    with page.expect_response(lambda reply: reply.request.method == "POST"):
        button(page, "Save").click()
    assert "Their rule" in get_file(admin, scope, "rules.md").content


def test_a_draft_comes_back_with_the_version_that_it_started_from(open_page, admin, member, scope):
    page = open_page(member, f"{SHOP}instructions/")
    page.locator("#editor-text").fill("Mine")
    page.goto("/o/acme/")
    write_file(admin, scope, "rules.md", content="Their rule")
    page.goto(f"{SHOP}instructions/")
    expect(page.locator("#editor-text")).to_have_value("Mine")
    assert_accessible(page)
    button(page, "Save").click()
    expect(page.locator("#editor-theirs")).to_have_text("Their rule")
    expect(page.get_by_text("Saved now")).to_have_count(0)
    assert page.evaluate(ASKS)


def test_a_double_click_creates_one_project(open_page, admin):
    page = open_page(admin, "/o/acme/projects/new/")
    page.get_by_label("Name").fill("Blog")
    double_click(page, "Create project")
    assert Project.objects.count() == 1
    page.goto("/o/acme/projects/new/")
    expect(page.get_by_label("Name")).to_be_empty()


def test_a_double_click_adds_the_rule_once(open_page, admin, agent, scope):
    reported = report_finding(agent, scope, title="No VAT", detail="Invoice 7", rule="Invoices show VAT")
    page = open_page(admin, f"{SHOP}findings/{reported.reading.finding.pk}/rule/")
    double_click(page, "Add the rule")
    assert get_file(admin, scope, "rules.md").content.count("Invoices show VAT") == 1


@pytest.mark.parametrize("way_in", ["Join", "Finish setup"])
def test_a_double_click_on_the_way_in_ends_logged_in(open_page, request, way_in):
    if way_in == "Join":
        _, token = invite(request.getfixturevalue("admin"), email="new@example.com", role="member")
        page = open_page(None, f"/join/{token}/")
    else:
        page = open_page(None, setup_path())
        for name, value in {"email": "new@example.com", "organization": "Acme", "project": "Shop"}.items():
            page.locator(f"[name={name}]").fill(value)
    page.locator("[name=password]").fill(PASSWORD)
    double_click(page, page.locator("main form .button-primary").inner_text())
    assert "/o/acme/" in page.url
    assert User.objects.filter(email="new@example.com").count() == 1


def test_a_retry_after_a_lost_reply_acts_once(open_page, admin, scope):
    page = open_page(admin, "/o/acme/keys/new/")
    page.get_by_label("Name").fill("Nightly")
    page.route("**/keys/new/", lambda route: (route.fetch(), route.abort("internetdisconnected")), times=1)
    button(page, "Create key").click()
    expect(page.locator("#status")).to_contain_text("could not be reached")
    page.console_errors.clear()
    button(page, "Create key").click()
    expect(button(page, "Create key")).to_have_count(0)
    assert ApiKey.objects.count() == 1


def test_a_memory_outlasts_an_ended_login_and_another_tab(open_page, admin, scope):
    page = open_page(admin, SHOP)
    button(page, "Add memory").click()
    page.get_by_label("Title").fill("Deploys")
    page.get_by_label("Content").fill("On Tuesdays")
    page.goto(f"{SHOP}settings/")
    page.goto(SHOP)
    button(page, "Add memory").click()
    expect(page.get_by_label("Content")).to_have_value("On Tuesdays")
    page.context.clear_cookies(name="sessionid")
    button(page, "Add Memory").click()
    expect(page.locator("#status")).to_contain_text("Not saved: your login has ended")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Log in again").click()
    log_in(opened.value, admin)
    button(page, "Add Memory").click()
    expect(page.locator("#status")).to_contain_text("Added")
    assert Memory.objects.get().content == "On Tuesdays"
    expect(page.get_by_label("Content")).to_be_empty()
    assert not page.evaluate(ASKS)

    page.get_by_label("Title").fill("Token")
    page.get_by_label("Content").fill(fake_token())
    button(page, "Add Memory").click()
    expect(page.get_by_label("Content")).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#status")).to_be_empty()


def test_a_file_outlasts_an_ended_login(open_page, admin, scope):
    page = open_page(admin, f"{SHOP}context/")
    page.locator("#editor-text").fill("A shop")
    page.context.clear_cookies(name="sessionid")
    button(page, "Save").click()
    expect(page.locator("#status")).to_contain_text("Not saved: your login has ended")
    page.reload()
    log_in(page, admin)
    expect(page.locator("#editor-text")).to_have_value("A shop")


def test_an_upload_works_after_a_new_login_in_another_tab(open_page, admin, scope):
    page = open_page(admin, f"{SHOP}knowledge/")
    page.context.clear_cookies(name="sessionid")
    other = page.context.new_page()
    other.goto("/login/")
    log_in(other, admin)
    file = {"name": "fares.txt", "mimeType": "text/plain", "buffer": b"Children ride free"}
    page.locator("#documents-input").set_input_files(file)
    expect(page.locator("#uploads")).to_contain_text("Stored as imported/fares.md")


def test_a_whole_page_form_outlasts_an_ended_login_but_not_a_logout(open_page, admin):
    page = open_page(admin, "/o/acme/projects/new/")
    page.get_by_label("Name").fill("Blog")
    page.context.clear_cookies(name="sessionid")
    button(page, "Create project").click()
    expect(page.locator("#status")).to_contain_text("Not saved: your login had ended")
    log_in(page, admin)
    expect(page.get_by_label("Name")).to_have_value("Blog")
    page.goto("/password/")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    assert PASSWORD not in page.evaluate("JSON.stringify(sessionStorage)")
    page.goto("/logout/")
    with page.expect_navigation():
        page.locator("main button").click()
    assert "Blog" not in page.evaluate("JSON.stringify(sessionStorage)")


@pytest.mark.parametrize("way", ["back", "address"])
def test_a_whole_page_form_outlasts_a_server_that_is_away(open_page, admin, scope, way):
    page = open_page(admin, f"{SHOP}findings/")
    page.locator("a[href*='findings/new/']").first.click()
    page.get_by_label("Title").fill("No VAT")
    page.get_by_label("Detail").fill("Invoice 7")
    address = page.url
    page.route(address, lambda route: route.abort("connectionrefused"), times=1)
    with page.expect_event("framenavigated"):
        page.locator("main form .button-primary").click()
    page.wait_for_load_state()
    if way == "back":
        # To the list: the browser's error page took the form's place in the history.
        page.go_back()
    page.goto(address)
    expect(page.get_by_label("Detail")).to_have_value("Invoice 7")


def test_a_draft_is_not_shown_to_the_next_person(open_page, admin, member):
    page = open_page(admin, "/organizations/new/")
    page.get_by_label("Name").fill("Merger")
    page.context.clear_cookies(name="sessionid")
    page.reload()
    log_in(page, member)
    expect(page.get_by_label("Name")).to_be_empty()
