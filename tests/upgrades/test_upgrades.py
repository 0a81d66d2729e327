"""Each fixture here is a database as a release left it. None is ever edited."""

import json
import sqlite3
from contextlib import closing
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.request import HTTPCookieProcessor

import pytest
from django.apps import apps

from tests.bench.carryover import log_in
from tests.installation import Installation

DUMPS = sorted(Path(__file__).parent.glob("version_*.sql"))
SHOP = "/api/v1/projects/shop"


def load(dump, path):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(dump.read_text(encoding="utf-8"))


def row_counts(path):
    with closing(sqlite3.connect(path)) as database:
        names = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        ours = [name for name in names if name.startswith(("accounts_", "memory_"))]
        return {name: database.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in ours}


def as_known_then(now, then):
    """`now` without the fields that were added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: as_known_then(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_known_then, now, then))
    return now


@pytest.mark.server
@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_an_old_database_is_migrated_and_everything_is_whole(tmp_path, dump):
    expected = json.loads(dump.with_suffix(".json").read_bytes())
    keys, database = expected["keys"], tmp_path / "carryover.sqlite3"
    load(dump, database)
    before = row_counts(database)
    installation = Installation(tmp_path)
    # Counted before serving, since a server empties old trash.
    done = installation.run("manage", "migrate")
    assert done.returncode == 0, done.stderr
    assert as_known_then(row_counts(database), before) == before

    with installation.serve("--workers", "1") as server:
        for path, then in expected["replies"].items():
            assert as_known_then(server.call("GET", path, keys["write"])[1], then) == then
        assert server.call("GET", f"{SHOP}/memories", keys["revoked"])[0] == 401
        briefing = server.call("GET", f"{SHOP}/briefing", keys["agent"])[1]["text"]
        assert all(text in briefing for text in ("价格含税", "leave on Tuesday", "The cache is Redis"))
        found = server.call("GET", f"{SHOP}/search?q=refund", keys["agent"])[1]["results"]
        assert found[0]["path"] == "api.md"
        queue = server.call("GET", f"{SHOP}/review", keys["write"])[1]["items"]
        assert {"flagged", "drift", "learned", "stale"} <= {item["reason"] for item in queue}
        assert server.call("POST", f"{SHOP}/learned", keys["agent"], {"content": "Upgraded"})[0] == 201
        browser = log_in(server.url, HTTPCookieProcessor(CookieJar()))
        assert "Releases" in browser.open(f"{server.url}/o/acme/p/shop/activity/").read().decode()


def test_the_fixtures_hold_every_kind_of_object(tmp_path):
    filled = set()
    for dump in DUMPS:
        load(dump, tmp_path / dump.stem)
        filled |= {table for table, count in row_counts(tmp_path / dump.stem).items() if count}
    models = [model for app in ("accounts", "memory") for model in apps.get_app_config(app).get_models()]
    assert {model._meta.db_table for model in models} <= filled
