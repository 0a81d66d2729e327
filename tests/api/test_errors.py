import io
import json

import pytest
from django.db import OperationalError, connection

from memory.common.limits import MIB
from memory.models import Memory
from tests.api.client import FACT, ok, openapi, refused

URL = "/projects/shop/memories"


def test_every_route_needs_a_key_and_ignores_a_session(client, admin):
    client.force_login(admin.user)
    for path, operations in openapi()["paths"].items():
        for method in operations:
            reply = client.generic(method.upper(), path)
            assert "Bearer" in refused(reply, 401, "unauthorized")
            assert reply["WWW-Authenticate"].startswith("Bearer")


def test_the_schema_states_limits_and_choices():
    fields = openapi()["components"]["schemas"]["NewMemory"]["properties"]
    assert fields["title"]["maxLength"] == 200
    assert "feedback" in fields["category"]["enum"]


@pytest.mark.parametrize("path", ["", "/", "/nothing", "/projects/", f"{URL}/", "/a%0Ab", "/%ff"])
@pytest.mark.parametrize("method", ["GET", "POST"])
def test_an_unknown_path_is_a_json_404(api, method, path):
    assert "no such path" in refused(api.call(method, path), 404, "not_found")


@pytest.mark.parametrize(("path", "allow"), [(URL, "GET, HEAD, POST"), ("/openapi.json", "GET, HEAD")])
def test_a_wrong_method_is_a_json_405(api, path, allow):
    reply = api.put(path, FACT)
    assert allow in refused(reply, 405, "method_not_allowed")
    assert reply["Allow"] == allow


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "body is missing"),
        (b'{"title": ', "not valid JSON"),
        (b'{"title": NaN}', "NaN"),
        (b"[]", "JSON object"),
        (b"null", "JSON object"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"title": "\xff"}', "UTF-8"),
        (b'{"title": ' + b"9" * 5000 + b"}", "too many digits"),
        (FACT | {"title": None}, "title is required"),
        (FACT | {"title": 5}, "title must be a string"),
        (FACT | {"title": " "}, "title must not be blank"),
        (FACT | {"title": "x" * 201}, "title has 201 characters"),
        (FACT | {"content": "a\0b"}, "content contains a NUL"),
        (FACT | {"content": "a\ud800", "\ud800": 1}, "content contains a lone surrogate"),
        (FACT | {"category": "\udfff"}, "category must be one of"),
        (FACT | {"importance": ["high"]}, "importance must be a string"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_body_names_its_cause(api, body, cause):
    assert cause in refused(api.post(URL, body), 400, "invalid")
    assert not Memory.objects.exists()


@pytest.mark.parametrize(
    ("path", "start"),
    [
        (f"{URL}?limit=-1", "limit must be at least 0"),
        (f"{URL}?limit=ten", "limit must be a whole number"),
        (f"{URL}?offset={10**30}", "offset must be at most"),
        (f"{URL}?q=%00", "q contains a NUL"),
        (f"{URL}?status=trashed", "status must be one of"),
        (f"{URL}?{'a=1&' * 1001}", "A request may have 1,000 parameters"),
        ("/projects/a%00", "project contains a NUL"),
        ("/projects/shop/briefing?budget=199", "budget must be from 200"),
        ("/projects/shop/briefing?format=xml", "format must be 'json' or 'markdown'"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_parameter_is_named(api, path, start):
    assert refused(api.get(path), 400, "invalid").startswith(start)


def test_a_text_that_is_too_long_or_a_wrong_type_is_explained(api):
    def problem(**fields):
        return refused(api.post("/projects/shop/recall", {"run": "a", **fields}), 400, "invalid")

    assert problem(branch="x" * 10_000).startswith("branch may have at most")
    assert problem(matched=[]) == "matched must be an object."


@pytest.mark.parametrize("content_type", ["", "application/x-www-form-urlencoded", "text/plain"])
def test_json_needs_no_content_type(api, content_type):
    assert ok(api.post(URL, FACT, content_type), 201)["memory"]["title"] == FACT["title"]


@pytest.mark.parametrize(
    ("content_type", "size"), [("application/json", 2 * MIB + 1), ("multipart/form-data", 22 * MIB)]
)
def test_a_large_body_is_refused_unread(api, content_type, size):
    stream = io.BytesIO(b"{}")
    reply = api.post(URL, b"{}", content_type, **{"CONTENT_LENGTH": str(size), "wsgi.input": stream})
    assert "2 MiB" in refused(reply, 413, "too_large")
    assert stream.tell() == 0


def test_a_chunked_body_is_read_or_refused(api):
    def send(body, terminated=True):
        environ = {"wsgi.input": io.BytesIO(body), "wsgi.input_terminated": terminated}
        return api.post(URL, HTTP_TRANSFER_ENCODING="chunked", **environ)

    assert ok(send(json.dumps(FACT).encode()), 201)["memory"]["title"] == FACT["title"]
    refused(send(b" " * 3 * MIB), 413, "too_large")
    assert "Content-Length" in refused(send(b"{}", terminated=False), 400, "invalid")


@pytest.mark.parametrize(
    ("failure", "status", "code"), [(OperationalError, 503, "unavailable"), (KeyError, 500, "internal")]
)
def test_a_failure_is_logged_and_answered_in_json(api, caplog, failure, status, code):
    def fail(*query):
        raise failure("the inner cause")

    with connection.execute_wrapper(fail):
        reply = api.client.get("/api/v1/projects")
    assert "inner cause" not in refused(reply, status, code)
    assert failure.__name__ in caplog.text


@pytest.mark.parametrize(
    ("name", "value", "meant"),
    [
        ("expires_at", "2099-01-01", "expiresAt"),
        ("expires", "2099-01-01", "expiresAt"),
        ("path", ["src/"], "paths"),
        ("Importance", "high", "importance"),
    ],
)
def test_a_misspelled_field_is_refused_and_not_ignored(api, scope, name, value, meant):
    reply = api.post("/projects/shop/memories", {**FACT, name: value})
    assert (reply.status_code, reply.json()["error"]) == (400, "invalid")
    assert f"Did you mean '{meant}'?" in reply.json()["message"]
    assert not scope.memories.exists()


@pytest.mark.parametrize(("query", "form"), [("?dry_run=true", {}), ("", {"dry-run": "true"})])
def test_a_misspelled_dry_run_imports_nothing(api, scope, query, form):
    reply = api.upload(f"/projects/shop/import{query}", "# Tests\nRun them first.", **form)
    assert (reply.status_code, "Did you mean 'dryRun'?" in reply.json()["message"]) == (400, True)
    assert not scope.memories.exists()
