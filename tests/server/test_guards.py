import contextlib
import http.client
import stat
from urllib.parse import urlencode

import pytest

from tests.installation import Installation

pytestmark = pytest.mark.server

URL = "https://memory.example.com"
PROXIED = {"Host": "memory.example.com", "X-Forwarded-Proto": "https"}


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    """A folder that others may read, so that only the files' own modes protect them."""
    path = tmp_path_factory.mktemp("data")
    path.chmod(0o755)
    return path


@pytest.fixture(scope="module")
def server(data_dir):
    with Installation(data_dir, CARRYOVER_URL=URL).serve() as running:
        yield running


def fetch(server, path, headers, form=None):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        connection.request("POST" if form else "GET", path, form and urlencode(form), headers)
        reply = connection.getresponse()
        return reply.status, reply.headers, reply.read().decode()


def test_the_deployment_check_is_clean(data_dir):
    done = Installation(data_dir, CARRYOVER_URL=URL).run(
        "manage", "check", "--deploy", "--fail-level=WARNING"
    )
    assert "no issues (2 silenced)" in done.stdout, done.stderr


def test_plain_http_is_redirected_but_for_the_health_check(server):
    assert fetch(server, "/healthz", {})[0] == 200
    status, headers, _ = fetch(server, "/login/?next=/a", {})
    assert (status, headers["Location"]) == (301, f"{URL}/login/?next=/a")


@pytest.mark.parametrize("path", ["/login/", "/api/v1/projects"])
def test_security_headers(server, path):
    _, headers, _ = fetch(server, path, PROXIED)
    assert headers["Strict-Transport-Security"] == "max-age=31536000"
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert headers["X-Frame-Options"] == "DENY"
    assert headers["Referrer-Policy"] == headers["Cross-Origin-Opener-Policy"] == "same-origin"
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert all("Secure" in cookie for cookie in headers.get_all("Set-Cookie", []))


def test_a_lockout_holds_on_another_server(server, data_dir):
    def is_locked(server):
        token = "a" * 32
        headers = {
            **PROXIED,
            "Origin": URL,
            "Cookie": f"csrftoken={token}",
            "Content-Type": "application/x-www-form-urlencoded",
        }
        form = {"login": "a@example.com", "password": "wrong", "csrfmiddlewaretoken": token}
        return "Too many failed login attempts" in fetch(server, "/login/", headers, form)[2]

    assert not any(is_locked(server) for _ in range(5))
    with Installation(data_dir, CARRYOVER_URL=URL).serve("--workers", "1") as other:
        assert is_locked(other)


def test_the_secret_key_and_the_database_are_private(server, data_dir):
    for name in ("secret_key", "carryover.sqlite3", "carryover.sqlite3-wal", "carryover.sqlite3-shm"):
        assert stat.S_IMODE((data_dir / name).stat().st_mode) == 0o600, name
