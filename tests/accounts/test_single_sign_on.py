"""The real server, set up by its variables, with an identity provider and a mail server on loopback."""

import email
import re
from threading import Thread
from types import SimpleNamespace

import pytest
import requests
from aiosmtpd.controller import Controller

from tests.accounts.identity_provider import CLIENT_ID, CLIENT_SECRET, IdentityProvider
from tests.installation import PASSWORD, Installation
from tests.postgres import free_port

pytestmark = pytest.mark.server


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content))
        return "250 OK"


class Visitor(requests.Session):
    def __init__(self, site):
        super().__init__()
        self.site, self.trust_env = site, False

    def open(self, path):
        return self.get(self.site.url + path)

    def submit(self, path, **values):
        self.open(path)
        return self.post(self.site.url + path, {"csrfmiddlewaretoken": self.cookies["csrftoken"], **values})

    def sign_on(self, email, query="", **claims):
        self.site.provider.claims = {"email": email, "email_verified": True, **claims}
        return self.open(f"/login/sso/{query}")

    @property
    def logged_in(self):
        return "/login/" not in self.open("/organizations/").url


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    inbox, provider = Inbox(), IdentityProvider()
    Thread(target=provider.serve_forever, daemon=True).start()
    smtp = Controller(inbox, "127.0.0.1", free_port(), server_hostname="localhost", ready_timeout=60)
    smtp.start()
    installation = Installation(
        tmp_path_factory.mktemp("data"),
        CARRYOVER_OIDC_ISSUER=provider.url,
        CARRYOVER_OIDC_CLIENT_ID=CLIENT_ID,
        CARRYOVER_OIDC_CLIENT_SECRET=CLIENT_SECRET,
        CARRYOVER_EMAIL_URL=f"smtp://127.0.0.1:{smtp.port}",
        CARRYOVER_EMAIL_FROM="Carryover <carryover@example.com>",
    )
    installation.bootstrap()
    with installation.serve("--workers", "1") as server:
        yield SimpleNamespace(url=server.url, provider=provider, inbox=inbox, run=installation.run)
    smtp.stop()
    provider.shutdown()
    provider.server_close()


def invite(site, address, **more):
    admin = Visitor(site)
    admin.sign_on("admin@example.com")
    return admin.submit("/o/acme/members/invite/", email=address, role="member", **more).text


def test_an_existing_user_gets_in_and_keeps_password_and_keys(site):
    visitor = Visitor(site)
    assert "Log in with single sign-on" in visitor.open("/login/").text
    page = visitor.sign_on("Admin@Example.com", "?next=/o/acme/keys/")
    assert page.url == f"{site.url}/o/acme/keys/"
    assert "were revoked" not in page.text
    assert visitor.open("/password/").status_code == 200


def test_an_invited_person_gets_the_mail_and_joins(site):
    assert "/join/" not in invite(site, "new@example.com", by_mail="on")
    message = site.inbox[-1]
    assert (message["To"], message["From"]) == ("new@example.com", "Carryover <carryover@example.com>")
    assert f"{site.url}/join/" in message.get_payload()
    visitor = Visitor(site)
    assert "/o/acme/" in visitor.sign_on("new@example.com", name="New\nColleague").url
    assert "New Colleague" in visitor.open("/o/acme/members/").text
    assert "no password here" in visitor.open("/password/").text


@pytest.mark.parametrize(
    ("claims", "cause"),
    [
        ({"email": "stranger@example.com"}, "Ask an admin for an invitation"),
        ({"email_verified": False}, "address is verified"),
        ({"email_verified": "false"}, "address is verified"),
        ({"email_verified": None}, "address is verified"),
        ({"email": None}, "address is verified"),
        ({"email": "\u212a@example.com"}, "ASCII"),
        ({"aud": "another client"}, "no usable answer"),
        ({"exp": 1}, "no usable answer"),
    ],
)
def test_everyone_else_stays_out(site, claims, cause):
    visitor = Visitor(site)
    page = visitor.sign_on(**{"email": "admin@example.com", **claims})
    assert (page.status_code, cause in page.text, visitor.logged_in) == (403, True, False)


def test_a_stale_callback_and_a_provider_that_is_down_are_explained(site, monkeypatch):
    assert "Log in again" in Visitor(site).open("/login/sso/callback/?code=1&state=2").text
    monkeypatch.setattr(site.provider, "down", True)
    assert "no usable answer" in Visitor(site).sign_on("admin@example.com").text


def test_the_owner_of_an_address_displaces_whoever_made_its_account(site):
    earlier, owner = Visitor(site), Visitor(site)
    earlier.submit(re.search(r"/join/\w+/", invite(site, "owner@example.com"))[0], password=PASSWORD)
    earlier.submit("/o/acme/keys/new/", name="Mine", scope="shop", access="read")
    assert "were revoked: 1" in owner.sign_on("owner@example.com").text
    earlier.submit("/login/", login="owner@example.com", password=PASSWORD)
    assert (owner.logged_in, earlier.logged_in) == (True, False)


def test_the_command_resets_a_password(site):
    visitor = Visitor(site)
    visitor.sign_on("admin@example.com")
    assert "was changed" in site.run("reset-password", "ADMIN@example.com").stdout
    assert not visitor.logged_in
    visitor.submit("/login/", login="admin@example.com", password=PASSWORD)
    assert visitor.logged_in
