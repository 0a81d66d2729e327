"""The real server, set up by its variables, with an identity provider and a mail server on loopback."""

import re
import time
from threading import Thread
from types import SimpleNamespace

import pytest

from tests.accounts.identity_provider import CLIENT_ID, CLIENT_SECRET, KEY, UNPUBLISHED_KEY, IdentityProvider
from tests.accounts.mail_server import mail_server
from tests.accounts.visitor import Visitor as PlainVisitor
from tests.installation import PASSWORD, Installation

pytestmark = pytest.mark.server


CONFIRM = "/login/sso/confirm/"


class Visitor(PlainVisitor):
    def sign_on(self, email, query="", user_info=None, **claims):
        self.site.provider.claims = {"email": email, "email_verified": True, **claims}
        self.site.provider.user_info = user_info
        return self.open(f"/login/sso/{query}")


@pytest.fixture(scope="module")
def site(tmp_path_factory, data_dir):
    provider = IdentityProvider()
    Thread(target=provider.serve_forever, daemon=True).start()
    with mail_server(tmp_path_factory.mktemp("mail")) as smtp:
        installation = Installation(
            data_dir,
            CARRYOVER_OIDC_ISSUER=provider.url,
            CARRYOVER_OIDC_CLIENT_ID=CLIENT_ID,
            CARRYOVER_OIDC_CLIENT_SECRET=CLIENT_SECRET,
            CARRYOVER_EMAIL_URL=smtp.url,
            CARRYOVER_EMAIL_FROM="Carryover <carryover@example.com>",
            SSL_CERT_FILE=smtp.certificate,
        )
        installation.bootstrap()
        with installation.serve("--workers", "1") as server:
            yield SimpleNamespace(
                url=server.url, call=server.call, provider=provider, inbox=smtp.inbox, run=installation.run
            )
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
    message = site.inbox.get(timeout=60)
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


@pytest.mark.parametrize(
    ("signing", "gets_in"),
    [
        ((KEY, "RS256"), True),
        ((CLIENT_SECRET, "HS256"), True),
        ((UNPUBLISHED_KEY, "RS256", {"kid": "first"}), False),
        ((KEY, "RS256", {"kid": "second"}), False),
        ((CLIENT_SECRET[::-1], "HS256"), False),
        ((None, "none"), False),
    ],
)
def test_the_id_token_needs_the_providers_signature(site, monkeypatch, signing, gets_in):
    monkeypatch.setattr(site.provider, "signing", signing)
    visitor = Visitor(site)
    # The provider's clock is a little ahead.
    page = visitor.sign_on("admin@example.com", iat=int(time.time()) + 60)
    assert (page.status_code, visitor.logged_in) == (200 if gets_in else 403, gets_in)


def test_a_stale_callback_and_a_provider_that_is_down_are_explained(site, monkeypatch):
    assert "Log in again" in Visitor(site).open("/login/sso/callback/?code=1&state=2").text
    monkeypatch.setattr(site.provider, "down", True)
    assert "no usable answer" in Visitor(site).sign_on("admin@example.com").text


@pytest.mark.parametrize(
    ("id_token", "user_info", "gets_in"),
    [
        ({"xms_edov": True}, {}, True),
        ({"xms_edov": "1"}, {}, True),
        ({"email_verified": True}, {}, True),
        ({}, {}, False),
        ({"xms_edov": False}, {}, False),
        ({"xms_edov": "0"}, {}, False),
        ({"xms_edov": True}, {"email_verified": False}, False),
        ({"xms_edov": True}, {"sub": "2"}, False),
        # The verdict is about the token's own address.
        ({"xms_edov": True, "email": "stranger@example.com"}, {}, False),
        ({"xms_edov": True, "email": None, "preferred_username": "admin@example.com"}, {}, False),
    ],
)
def test_microsoft_entra_vouches_for_the_address_in_the_id_token(site, id_token, user_info, gets_in):
    visitor, address = Visitor(site), {"email": "admin@example.com"}
    page = visitor.sign_on(**{**address, "email_verified": None, **id_token}, user_info=address | user_info)
    assert (page.status_code, visitor.logged_in) == (200 if gets_in else 403, gets_in)


def test_the_owner_of_an_address_is_warned_and_then_displaces_whoever_made_its_account(site):
    def key_status():
        return site.call("GET", "/api/v1/projects/shop/briefing", key)[0]

    earlier, owner = Visitor(site), Visitor(site)
    earlier.submit(re.search(r"/join/\w+/", invite(site, "owner@example.com"))[0], password=PASSWORD)
    made = earlier.submit("/o/acme/keys/new/", name="Nightly agent", scope="shop", access="read")
    key = re.search(r"cok_\w+", made.text)[0]

    warning = owner.sign_on("owner@example.com").text
    assert "1 key will be revoked" in warning
    assert "Nightly agent" in warning
    assert (owner.logged_in, earlier.logged_in, key_status()) == (False, True, 200)
    owner.submit(CONFIRM, cancel="yes")
    page = owner.submit(CONFIRM).text
    assert "<h1>Sign-on was not completed</h1>" in page
    assert "Nothing was changed" in page
    assert (owner.logged_in, earlier.logged_in, key_status()) == (False, True, 200)

    owner.sign_on("owner@example.com", "?next=/o/acme/keys/")
    page = owner.submit(CONFIRM)
    assert (page.url, "were revoked: 1" in page.text) == (f"{site.url}/o/acme/keys/", True)
    assert owner.submit(CONFIRM).ok
    earlier.submit("/login/", login="owner@example.com", password=PASSWORD)
    assert (owner.logged_in, earlier.logged_in, key_status()) == (True, False, 401)
    assert "/o/acme/" in Visitor(site).sign_on("owner@example.com").url


def test_a_reset_link_arrives_by_mail(site):
    visitor = Visitor(site)
    visitor.submit("/password/forgotten/", email="admin@example.com")
    link = re.search(r"/password/reset/\S+", site.inbox.get(timeout=60).get_payload())[0]
    assert "was changed" in visitor.submit(link, password="another long phrase").text


def test_the_command_resets_a_password(site):
    visitor = Visitor(site)
    visitor.sign_on("admin@example.com")
    assert "was changed" in site.run("reset-password", "ADMIN@example.com").stdout
    assert not visitor.logged_in
    visitor.submit("/login/", login="admin@example.com", password=PASSWORD)
    assert visitor.logged_in
