from ipaddress import ip_network

import pytest
from allauth.account.adapter import get_adapter
from django.test import Client

from accounts.ownership import reset_password
from tests.factories import PASSWORD

LOCKED = "Too many failed login attempts"


@pytest.fixture(autouse=True)
def proxies(settings):
    settings.TRUSTED_PROXIES = [ip_network("10.0.0.0/8")]


def log_in(email, password="wrong", path="/login/", **meta):
    return Client().post(path, {"login": email, "username": email, "password": password}, **meta)


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("192.0.2.1", "203.0.113.9", "192.0.2.1"),
        ("10.0.0.1", "192.0.2.1", "192.0.2.1"),
        ("10.0.0.1", "203.0.113.9, 192.0.2.1, 10.0.0.2", "192.0.2.1"),
        ("::ffff:10.0.0.1", "2001:db8::1", "2001:db8::1"),
        ("10.0.0.1", "203.0.113.9, unknown", "10.0.0.1"),
    ],
)
def test_only_trusted_proxies_are_believed(rf, peer, forwarded, client):
    request = rf.get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)
    assert get_adapter().get_client_ip(request) == client


def test_an_address_is_throttled_whatever_it_claims_to_be(member):
    def via_proxy(forwarded):
        return {"REMOTE_ADDR": "10.0.0.1", "HTTP_X_FORWARDED_FOR": forwarded}

    replies = [log_in(f"{n}@example.com", **via_proxy(f"203.0.113.{n}, 192.0.2.1")) for n in range(11)]
    assert [LOCKED in reply.text for reply in replies] == [False] * 10 + [True]
    assert log_in(member.user.email, PASSWORD, **via_proxy("192.0.2.2")).url == "/"


def test_an_account_is_locked_from_every_address_and_under_every_host_name(member):
    for n in range(5):
        log_in(member.user.email, REMOTE_ADDR=f"192.0.2.{n}", HTTP_HOST=f"localhost:{8000 + n}")
    assert LOCKED in log_in(member.user.email, PASSWORD).text


def test_a_reset_ends_a_lockout(member):
    # More tries than the client's address is allowed: those that the lockout refuses do not count.
    replies = [log_in(member.user.email.upper()).text for _ in range(12)]
    assert [f"{LOCKED}. Try again in 5 minutes" in reply for reply in replies] == [False] * 5 + [True] * 7
    reset_password(member.user, "another long phrase")
    assert log_in(member.user.email, "another long phrase").url == "/"


def test_the_admin_has_no_login_of_its_own(admin):
    reply = log_in(admin.user.email, PASSWORD, "/admin/login/")
    assert reply.url.startswith("/login/")
    assert "sessionid" not in reply.cookies
