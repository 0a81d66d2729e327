import contextlib
import resource
import sqlite3
from pathlib import Path

import psycopg
import pytest
from django.db import OperationalError

from memory.common.limits import MIB
from memory.core.storage import storage_problem
from tests.server.callers import SHOP, add, browser, call_tool, log_in, post_form, stored

pytestmark = pytest.mark.server


@contextlib.contextmanager
def no_room(server):
    """Every write to a file fails. Unlike a small file system, this needs no right to mount one."""
    pid = server.process.pid
    worker = int(Path(f"/proc/{pid}/task/{pid}/children").read_text())
    before = resource.prlimit(worker, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    yield
    resource.prlimit(worker, resource.RLIMIT_FSIZE, before)


def check_full_disk(installation, filled):
    key, reader = installation.bootstrap(), installation.bootstrap("--access", "read", "--project-key")
    with installation.serve("--workers", "1") as server, browser() as person:
        log_in(person, server)
        memory = add(server, key, "walrus")[1]["memory"]
        before = stored(server, key)
        project = f"{server.url}/o/acme/p/shop"
        with filled(server):
            status, reply = add(server, key, "heron")
            assert (status, "disk is full" in reply["message"]) == (503, True)
            assert "disk is full" in call_tool(server, key, "remember", content="An otter").text
            page = post_form(person, f"{project}/memories/{memory['id']}/archive/")
            assert (page.status_code, "disk is full" in page.text) == (503, True)

            status, briefing = server.call("GET", f"{SHOP}/briefing", reader)
            assert (status, "Fact walrus" in str(briefing)) == (200, True)
            [warning] = briefing["warnings"]
            assert "no receipt" in warning
            assert "disk is full" in warning
            assert "Fact walrus" in call_tool(server, reader, "get_briefing").text
            assert "Fact walrus" in str(server.call("GET", f"{SHOP}/search?q=walrus", reader)[1])
            for tab in ("", "review/", "briefing/"):
                assert person.get(f"{project}/{tab}").status_code == 200, tab
        assert stored(server, key) == before
        assert add(server, key, "heron")[0] == 201
        assert server.call("GET", f"{SHOP}/briefing", reader)[1]["warnings"] == []


def test_a_full_disk_refuses_writes_loses_nothing_and_still_reads(on_sqlite):
    check_full_disk(on_sqlite, no_room)


def test_a_full_temporary_folder_refuses_exports_and_large_uploads(on_postgres):
    """On PostgreSQL, so that the database still has room."""
    key = on_postgres.bootstrap()
    large = {"file": ("a.html", b"<p>A walrus</p>" + b" " * 15 * MIB)}
    with on_postgres.serve("--workers", "1") as server, browser() as person, browser() as program:
        log_in(person, server)
        add(server, key, "walrus")
        program.headers["Authorization"] = f"Bearer {key}"
        api, project = server.url + SHOP, f"{server.url}/o/acme/p/shop"
        token = {"X-CSRFToken": person.cookies["csrftoken"]}
        with no_room(server):
            replies = [program.get(f"{api}/export?format={format}") for format in ("json", "csv")]
            replies += [program.post(f"{api}/{route}", files=large) for route in ("import", "documents")]
            assert [(reply.status_code, reply.json()["error"]) for reply in replies] == [
                (503, "unavailable")
            ] * 4
            for headers in token, token | {"HX-Request": "true"}:
                replies.append(person.get(f"{project}/export/?format=json", headers=headers))
                for page in "import/", "knowledge/upload/":
                    replies.append(person.post(f"{project}/{page}", files=large, headers=headers))
            assert not any(reply.text.startswith("{") for reply in replies[4:])
            for reply in replies:
                assert (reply.status_code, "temporary folder is full" in reply.text) == (503, True), reply.url
            # Only uploaded files go through the temporary folder.
            assert call_tool(server, key, "remember", content="a" * MIB).status_code == 200
            # The converter needs no file.
            assert (
                program.post(f"{api}/documents", files={"file": ("b.html", b"<p>A heron")}).status_code == 201
            )
        assert "Fact walrus" in program.get(f"{api}/export").text
        assert program.post(f"{api}/documents", files=large).status_code == 201


def test_each_database_has_its_full_disk_named():
    with contextlib.closing(sqlite3.connect(":memory:")) as tiny, pytest.raises(sqlite3.Error) as full:
        tiny.executescript("PRAGMA max_page_count=1; CREATE TABLE one_too_many (a)")
    for cause in (full.value, psycopg.errors.DiskFull()):
        error = OperationalError()
        error.__cause__ = cause
        assert "disk is full." in storage_problem(error)
