import io
import logging
import re
from unittest.mock import patch

import pytest
from django.db import OperationalError

from tests.factories import make_token

PRIVATE = "hush"


@pytest.fixture
def log(db):
    """What the product's own handler prints."""
    [handler] = [handler for handler in logging.getLogger().handlers if handler.name == "stderr"]
    earlier = handler.setStream(stream := io.StringIO())
    yield stream
    handler.setStream(earlier)


@pytest.mark.parametrize(
    ("path", "logged"),
    [
        ("/api/v1/projects/shop/search?q=hush", "/api/v1/projects/shop/search 200"),
        ("/api/v1/projects/shop/files/hush.md", "/api/v1/projects/shop/files/<path> 404"),
        ("/api/v1/projects/cok_hush/memories", "/api/v1/projects/<project>/memories 404"),
        ("/api/v1/hush", "/api/v1 404"),
        ("/o/acme/p/shop/knowledge/file/hush.md", "/o/acme/p/shop/knowledge/file/<path> 302"),
        ("/setup/hush/", "/setup/<token>/ 404"),
        ("/join/hush/", "/join/<token>/ 404"),
        ("/join/hush", "<unrouted> 301"),
        ("/hush%0Aforged", "<unrouted> 404"),
        ("/mcp", "/mcp 405"),
        ("/static/css/base.css", "/static/css/base.css 200"),
    ],
)
def test_one_line_a_request_with_nothing_private(client, admin, project, log, path, logged):
    reply = client.get(path, headers={"Authorization": f"Bearer {make_token(admin)}"})
    line = rf"\S+ \S+ INFO carryover.request \[{reply['X-Request-ID']}\] GET {re.escape(logged)} [\d.]+ms\n"
    assert re.fullmatch(line, log.getvalue())


@pytest.mark.parametrize(
    ("given", "taken"),
    [
        ("0b9f4c1e-7d1a-4c55-9a53-2f6d1e0c8b77", True),
        ("cok_" + "a" * 43, False),
        ("abcdef12\nforged", False),
        ("a" * 65, False),
    ],
)
def test_a_callers_id_is_taken_only_if_harmless(client, log, given, taken):
    reply = client.get("/healthz", headers={"X-Request-ID": given})
    assert (reply["X-Request-ID"] == given, given in log.getvalue()) == (taken, taken)


def test_a_refused_form_does_not_log_its_link(client, log):
    client.handler.enforce_csrf_checks = True
    assert client.post(f"/join/{PRIVATE}/").status_code == 403
    assert PRIVATE not in log.getvalue()


def test_a_traceback_has_the_requests_id_and_its_frames_but_no_values(client, log):
    failure = KeyError(PRIVATE)
    failure.__cause__ = ExceptionGroup(PRIVATE, [ValueError(PRIVATE), OperationalError("disk I/O error")])
    client.raise_request_exception = False
    with patch("accounts.invitations.hash_token", side_effect=failure):
        reply = client.get(f"/join/{PRIVATE}/")
    text = log.getvalue()
    assert f"ERROR django.request [{reply['X-Request-ID']}]" in text
    assert all(part in text for part in ("in get_invitation", "KeyError", "ValueError", "disk I/O error"))
    assert PRIVATE not in text
