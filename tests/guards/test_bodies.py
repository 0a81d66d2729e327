import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from memory.common.limits import BODY_BYTES, JSON_DEPTH, UPLOAD_BYTES, UPLOAD_FILES
from memory.common.nesting import is_too_deep
from tests.api.client import Api, refused
from tests.factories import make_token
from tests.mcp.client import Agent

ADD = "/o/acme/p/shop/memories/"
FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data; boundary=b"


@pytest.fixture
def browser(admin, project):
    client = Client(enforce_csrf_checks=True)
    client.force_login(admin.user)
    client.cookies["csrftoken"] = "a" * 32
    return client


@pytest.mark.parametrize("path", [ADD, "/login/", "/admin/memory/memory/", "/o/acme/p/shop/import/"])
@pytest.mark.parametrize("headers", [{}, {"HX-Request": "true"}], ids=["page", "htmx"])
def test_a_form_past_a_limit_is_told_the_limit(browser, caplog, path, headers):
    def post(*body, **extra):
        reply = browser.post(path, *body, headers=headers, **extra)
        return reply.status_code, reply.text

    files = [SimpleUploadedFile("a.md", b"a") for _ in range(UPLOAD_FILES + 1)]
    for (status, text), expected, words in [
        (post(b"content=" + b"x" * BODY_BYTES, FORM), 413, "2 MiB"),
        (post({"content": "x" * BODY_BYTES}), 413, "2 MiB"),
        (post(b"x", MULTIPART, CONTENT_LENGTH=str(10 * UPLOAD_BYTES)), 413, "20 MiB"),
        (post({"file": files}), 413, "500 files"),
        (post(b"a&" * 10_000, FORM), 400, "1,000 parameters"),
        (post(b"x", "multipart/form-data"), 400, "boundary"),
    ]:
        assert (status, words in text) == (expected, True), words
    assert not [record for record in caplog.records if record.exc_info]


def test_a_query_with_too_many_parameters(browser):
    reply = browser.get("/o/acme/p/shop/?" + "a&" * 2_000)
    assert (reply.status_code, "1,000 parameters" in reply.text) == (400, True)


@pytest.mark.parametrize("depth", [JSON_DEPTH + 1, 10 * JSON_DEPTH, 100_000])
def test_every_door_names_the_nesting_limit(admin, project, depth):
    token, text = make_token(admin), '{"a":' * depth + "1" + "}" * depth
    api = Api(token)
    assert "64 levels" in refused(api.post("/projects/shop/memories", text.encode()), 400, "invalid")
    assert "64 levels" in Agent(token).post(text.encode()).json()["error"]["message"]
    file = SimpleUploadedFile("a.json", text.encode())
    assert "64 levels" in api.client.post("/api/v1/projects/shop/import", {"file": file}).json()["message"]


@given(st.integers(0, 2 * JSON_DEPTH) | st.sampled_from([JSON_DEPTH, JSON_DEPTH + 1]), st.randoms())
def test_depth_counts_arrays_and_objects_but_not_text(depth, random):
    text = '"[[{{"'
    for _ in range(depth):
        text = random.choice(["[1, %s]", '{"a": %s, "b": null}']) % text
    assert is_too_deep(json.loads(text)) == (depth > JSON_DEPTH)
