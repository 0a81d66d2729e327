from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from accounts import invitations, keys
from accounts.actor import Door
from accounts.models import ApiKey
from accounts.organizations import rename_organization
from accounts.setup import setup_path
from accounts.web import single_sign_on
from tests.accounts.helpers import member_id
from tests.browser.helpers import PHONE, assert_accessible, assert_fits, time_stopped
from tests.factories import PASSWORD, make_person, make_token


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def log_in(page, email):
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")


def test_setup_then_log_out_and_in(open_page):
    page = open_page(path=setup_path())
    values = {
        "Email": "first@example.com",
        "Password": "short",
        "Organization": "Acme",
        "First project": "Shop",
    }
    for label, value in values.items():
        page.get_by_label(label).fill(value)
    press(page, "Finish setup")
    expect(page.get_by_label("Password")).to_be_focused()
    assert_accessible(page)
    page.keyboard.type(PASSWORD)
    page.keyboard.press("Enter")
    expect(page).to_have_url("/o/acme/p/shop/")
    page.get_by_label("Account", exact=True).click()
    press(page, "Log out")
    assert_accessible(page)
    log_in(page, "first@example.com")
    expect(page).to_have_url("/o/acme/p/shop/")


def test_invite_join_promote_and_remove(open_page, admin, project):
    page = open_page(admin, "/o/acme/members/")
    press(page, "Invite")
    page.get_by_label("Email").fill("new@example.com")
    press(page, "Create link")
    guest = open_page(path=page.locator("#invitation-link").inner_text())
    assert_accessible(guest)
    guest.get_by_label("Password").fill(PASSWORD)
    press(guest, "Create account and join")
    expect(guest.get_by_role("status")).to_contain_text("You joined Acme.")
    press(guest, "Dismiss")
    expect(guest.get_by_role("status")).to_be_empty()

    press(page, "Done")
    press(page, "Change role of new@example.com")
    page.get_by_label("Reviewer:").check()
    press(page, "Save role")
    expect(page.get_by_role("status")).to_contain_text("reviewer role")
    press(page, "Remove new@example.com")
    press(page, "Remove member")
    expect(page.get_by_role("status")).to_contain_text("was removed")
    assert guest.reload().status == 404


def test_an_existing_user_logs_in_to_accept_and_later_leaves(open_page, admin, outsider):
    _, token = invitations.invite(admin, email=outsider.user.email, role="member")
    page = open_page(admin, f"/join/{token}/")
    press(page, "Log out and continue")
    press(page, "Log in to accept")
    log_in(page, outsider.user.email)
    press(page, "Accept invitation")
    press(page, "Settings")
    press(page, "Leave organization")
    page.get_by_role("button", name="Leave organization").click()
    expect(page.get_by_role("status")).to_contain_text("You left Acme.")


def test_make_copy_and_revoke_a_key_by_keyboard(open_page, member, project):
    page = open_page(member, "/o/acme/keys/new/", permissions=["clipboard-read", "clipboard-write"])
    expect(page.get_by_text("skips review")).to_be_hidden()
    page.get_by_label("Name").fill("x" * 101)
    page.get_by_label("Agent:").press("ArrowDown")
    expect(page.get_by_text("skips review")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.get_by_label("Name")).to_have_attribute("aria-invalid", "true")
    expect(page.get_by_label("Name")).to_be_focused()
    page.get_by_label("Name").fill("Nightly")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Copy", exact=True)).to_be_focused()
    with time_stopped(page):
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
    token = page.evaluate("navigator.clipboard.readText()")
    assert keys.authenticate(f"Bearer {token}", Door.REST).key.access == "write"
    assert_accessible(page)
    page.reload()
    assert token not in page.content()

    page.goto("/o/acme/keys/")
    page.get_by_role("link", name="Revoke Nightly").press("Enter")
    page.get_by_role("button", name="Revoke key").press("Enter")
    expect(page.get_by_role("status")).to_contain_text("was revoked")
    assert ApiKey.objects.get().revoked_at


def test_failed_requests_are_reported_and_keep_the_form(open_page, member, project):
    page = open_page(member, "/o/acme/keys/new/")
    page.get_by_label("Name").fill("Nightly")

    def send_and_expect(text):
        press(page, "Create key")
        expect(page.get_by_role("status")).to_contain_text(text)
        expect(page.get_by_label("Name")).to_have_value("Nightly")

    page.context.set_offline(True)
    send_and_expect("could not be reached")
    page.context.set_offline(False)
    # htmx logs a request that was never sent.
    assert [error.split(",")[0] for error in page.console_errors] == ["htmx:sendError"]
    page.console_errors.clear()
    member.user.memberships.all().delete()
    send_and_expect("no such organization")
    page.context.clear_cookies(name="csrftoken")
    send_and_expect("reload the page")


def test_an_expired_login_leads_to_the_login_page(open_page, member, project):
    page = open_page(member, "/o/acme/keys/new/")
    page.context.clear_cookies(name="sessionid")
    page.get_by_label("Name").fill("Nightly")
    press(page, "Create key")
    expect(page.get_by_role("link", name="Log in again")).to_have_attribute(
        "href", "/login/?next=/o/acme/keys/new/"
    )


def test_menus_close_on_escape_and_on_a_click_elsewhere(open_page, admin):
    page = open_page(admin, "/o/acme/")
    switcher, item = (
        page.get_by_label("Switch organization"),
        page.get_by_role("link", name="New organization"),
    )
    for close in (lambda: page.keyboard.press("Escape"), lambda: page.mouse.click(600, 600)):
        switcher.press("Enter")
        expect(item).to_be_visible()
        close()
        expect(item).to_be_hidden()


@pytest.mark.parametrize(
    "options", [{}, {"color_scheme": "dark", "viewport": PHONE}], ids=["light", "dark phone"]
)
def test_pages_are_accessible_and_fit(open_page, admin, member, project, options):
    rename_organization(admin, name="W" * 100)
    make_token(member, project=project, name="W" * 100)
    invitations.invite(admin, email="w" * 60 + "@example.com", role="member")
    page = open_page(admin, **options)
    for path in ("", "members/", f"members/{member_id(member)}/remove/", "keys/", "keys/new/", "settings/"):
        assert page.goto(f"/o/acme/{path}").ok
        assert_accessible(page)
        assert_fits(page)


def test_account_pages_are_accessible_and_fit(open_page, admin, outsider, settings, monkeypatch):
    def check(page, path, text):
        page.goto(path)
        expect(page.locator("main")).to_contain_text(text)
        assert_accessible(page)
        assert_fits(page)

    make_token(admin, name="Nightly agent")
    keys.create_key(admin, name="Deploys", project=None, service=True)
    make_person(admin.organization, "admin")
    invitations.invite(outsider, email=admin.user.email, role="member")
    page = open_page(admin, color_scheme="dark", viewport=PHONE)
    check(page, "/profile/", "Your name")
    check(page, f"/o/acme/members/{member_id(admin)}/remove/", "Deploys")

    # As if the provider had just vouched for the address.
    settings.OIDC_PROVIDER = {"name": "single sign-on"}
    provider = SimpleNamespace(
        start=lambda request: single_sign_on.log_in_or_warn(request, admin.user.email, "", None)
    )
    monkeypatch.setattr("accounts.web.oidc", provider, raising=False)
    check(page, "/login/sso/", "Nightly agent")
    press(page, "Revoke and continue")
    expect(page).to_have_url("/organizations/")
    check(page, "/organizations/", "invited you")
    press(page, "Accept")
    expect(page.locator("#status")).to_contain_text("You joined")
