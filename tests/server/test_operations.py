"""Backups, start-up checks and the sweep, through the real command."""

import runpy
import socket
import sqlite3
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from click import ClickException
from django.core.exceptions import ImproperlyConfigured

import config.settings
from config import backups
from tests.postgres import free_port
from tests.server.test_semantic import eventually
from tests.upgrades.test_upgrades import RELEASES, load

pytestmark = pytest.mark.server

LEARNED = "/api/v1/projects/shop/learned"
NEWER = "INSERT INTO django_migrations (app, name, applied) VALUES ('memory', '9999_later', '2030-01-01')"


def query(path, sql):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql).fetchall()


def refusal(done):
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr
    return done.stderr


@pytest.fixture
def database(tmp_path, monkeypatch):
    """A filled database, which is also that of `on_sqlite`."""
    path = tmp_path / "data" / "carryover.sqlite3"
    path.parent.mkdir()
    load(RELEASES[0], path)
    monkeypatch.setattr(backups, "_database", lambda: path)
    return path


def test_a_backup_under_writes_is_restored_once_the_server_has_stopped(on_sqlite, tmp_path):
    key, file, finished, written = on_sqlite.bootstrap(), tmp_path / "a copy?.db", threading.Event(), []
    on_sqlite.env["CARRYOVER_RATE_LIMIT"] = "0"

    def write():
        while not finished.wait(0.02):
            written.append(server.call("POST", LEARNED, key, {"content": f"Note {len(written)}"})[0])

    with on_sqlite.serve("--workers", "1") as server, ThreadPoolExecutor() as pool:
        server.call("POST", LEARNED, key, {"content": "Before"})
        pool.submit(write)
        done = on_sqlite.run("backup", str(file))
        finished.set()
        assert (done.returncode, set(written)) == (0, {201}), done.stderr
        server.call("POST", LEARNED, key, {"content": "After"})
        assert "Stop the server" in refusal(on_sqlite.run("restore", str(file)))
        assert key not in server.output
    done = on_sqlite.run("restore", str(file))
    restored = tmp_path / "data" / "carryover.sqlite3"
    kept = Path(done.stdout.splitlines()[0].split()[-1].rstrip("."))
    assert {stat.S_IMODE(path.stat().st_mode) for path in (file, restored, kept)} == {0o600}
    marks = "SELECT content FROM memory_memory WHERE content IN ('Before', 'After') ORDER BY created_at"
    assert (query(restored, marks), query(kept, marks)) == ([("Before",)], [("Before",), ("After",)])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda file: file.write_text("# Notes\n" * 100), "not a database"),
        (lambda file: file.write_bytes(b""), "not a Carryover database"),
        (lambda file: query(file, "DROP TABLE memory_scope"), "not a Carryover database"),
        (lambda file: file.write_bytes(file.read_bytes()[:100_000]), "malformed|damaged"),
        (lambda file: query(file, NEWER), "newer release"),
    ],
)
def test_a_bad_file_is_not_restored(database, tmp_path, spoil, message):
    before, file = database.read_bytes(), tmp_path / "backup"
    backups.back_up(file)
    spoil(file)
    with pytest.raises(ClickException, match=message):
        backups.restore(file)
    assert database.read_bytes() == before
    assert {path.name for path in database.parent.iterdir()} == {database.name, "in-use.lock"}


def test_a_damaged_database_spoils_no_backup_and_can_be_replaced(database, tmp_path):
    file = tmp_path / "backup"
    backups.back_up(file)
    database.write_bytes(b"damaged" * 1000)
    with pytest.raises(ClickException, match="Cannot back up"):
        backups.back_up(file)
    kept, revocations_held = backups.restore(file)
    assert (kept.read_bytes(), revocations_held) == (b"damaged" * 1000, False)
    assert query(database, "SELECT name FROM accounts_project") == [("Shop",)]
    with pytest.raises(ClickException, match="server's own files"):
        backups.back_up(database)


@pytest.mark.parametrize(
    ("change", "roles", "held"),
    [
        ("DELETE FROM accounts_membership WHERE role = 'reviewer'", ["admin"], True),
        ("UPDATE accounts_membership SET role = 'member' WHERE role = 'reviewer'", ["admin", "member"], True),
        # Nobody could manage the organization if this removal held.
        ("DELETE FROM accounts_membership WHERE role = 'admin'", ["admin", "reviewer"], False),
    ],
)
def test_access_that_ended_after_the_backup_does_not_come_back(database, tmp_path, change, roles, held):
    backups.back_up(file := tmp_path / "backup")
    query(database, change)
    query(database, "UPDATE accounts_apikey SET revoked_at = '2030-01-01'")
    query(database, "DELETE FROM accounts_invitation")
    assert backups.restore(file)[1] == held
    assert query(database, "SELECT role FROM accounts_membership ORDER BY id") == [(role,) for role in roles]
    assert query(database, "SELECT id FROM accounts_apikey WHERE revoked_at IS NULL") == []
    assert len(query(database, "SELECT id FROM accounts_invitation")) == (0 if held else 1)


def test_undoing_a_restore_brings_back_those_who_joined_after_the_backup(database, tmp_path):
    joining = "SELECT NULL, 'member', created_at, 2, organization_id FROM accounts_membership"
    query(database, "DELETE FROM accounts_membership WHERE user_id = 2")
    backups.back_up(file := tmp_path / "backup")
    query(database, f"INSERT INTO accounts_membership {joining}")
    kept, _ = backups.restore(file)
    backups.restore(kept)
    assert query(database, "SELECT role FROM accounts_membership ORDER BY id") == [("admin",), ("member",)]


def test_workers_sweep_a_project_that_nobody_writes_to(on_sqlite, database):
    for table in ("memory_memory", "memory_knowledgefile"):
        query(database, f"UPDATE {table} SET trashed_at = '2020-01-01' WHERE trashed_at IS NOT NULL")
    with on_sqlite.serve("--workers", "3") as server:
        expired = "SELECT subject FROM memory_event WHERE action = 'expire' ORDER BY subject"
        eventually(lambda: query(database, expired) == [("knowledgefile",), ("memory",)])
        assert "Traceback" not in server.output


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CARRYOVER_URL", "memory.example.com"),
        ("CARRYOVER_URL", "https://example.com/memory"),
        ("CARRYOVER_URL", "https://example.com:99999"),
        ("DATABASE_URL", "mysql://user:hush@localhost/carryover"),
        ("DATABASE_URL", "postgres://user:hush/x@localhost/carryover"),
        ("DATABASE_URL", "postgres://localhost"),
        ("CARRYOVER_SECRET_KEY", "hush"),
        ("CARRYOVER_DATA_DIR", f"{__file__}/data"),
    ],
)
def test_a_wrong_setting_is_named_but_not_repeated(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=name) as raised:
        runpy.run_path(config.settings.__file__)
    assert "hush" not in str(raised.value)


def test_a_server_that_cannot_start_says_why_in_one_line(on_sqlite, database):
    def serve(port):
        return refusal(on_sqlite.run("serve", "--port", str(port), timeout=60))

    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in serve(taken.getsockname()[1])
    query(database, NEWER)
    assert "newer release" in serve(free_port())
    on_sqlite.env["CARRYOVER_RATE_LIMIT"] = "lots"
    assert "CARRYOVER_RATE_LIMIT" in serve(free_port())
