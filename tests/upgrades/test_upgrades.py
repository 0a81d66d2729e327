"""Each folder of `releases/` has a database and exports as that commit left them. None is ever edited."""

import json
import sqlite3
from contextlib import closing
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.request import HTTPCookieProcessor

import pytest

from tests.bench.carryover import log_in
from tests.core.transfer.helpers import as_known_then, bring, comparable, exported
from tests.installation import Installation
from tests.upgrades.make_fixture import PLACES, SHOP, download

RELEASES = sorted(Path(__file__).with_name("releases").iterdir())
EXPORTS = [export for release in RELEASES for export in sorted(release.glob("project-*.json"))]


def load(release, path):
    with closing(sqlite3.connect(path)) as database:
        database.executescript((release / "database.sql").read_text(encoding="utf-8"))


def row_counts(path):
    with closing(sqlite3.connect(path)) as database:
        names = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        ours = [name for name in names if name.startswith(("accounts_", "memory_"))]
        return {name: database.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in ours}


def file_texts(export):
    """Every version of every file, whether it is the team's or waits for review."""
    texts = []
    for file in export["files"]:
        text = ""
        for version in [*file["revisions"], file]:
            pieces = version.get("pieces") or [version["content"]]
            text = "".join(piece if isinstance(piece, str) else text[slice(*piece)] for piece in pieces)
            texts.append((file["path"], version["version"], version["editor"], version["updatedAt"], text))
    return sorted(texts)


def assert_holds(export, then):
    """That today's export has everything that an earlier one had."""
    data = {name: value for name, value in then.items() if name not in ("version", "leftOut", "files")}
    assert as_known_then(export, data) == data
    # What an agent wrote to a file now waits apart from the team's file. Other files are as they were.
    assert file_texts(export) == file_texts(then)
    by_path = {file["path"]: file for file in export["files"]}
    for file in then["files"]:
        if not file["byKey"]:
            assert as_known_then(by_path[file["path"]], file) == file


def without_second_author(reply):
    """The replies were made for a key of the first author, which no longer lists the other's findings."""
    if "findings" not in reply:
        return reply
    findings = [finding for finding in reply["findings"] if "second author" not in finding["title"]]
    return reply | {"findings": findings, "count": len(findings)}


@pytest.mark.server
@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_an_old_database_is_migrated_and_everything_is_whole(tmp_path, release):
    expected = json.loads((release / "replies.json").read_bytes())
    keys, database = expected["keys"], tmp_path / "carryover.sqlite3"
    load(release, database)
    before = row_counts(database)
    installation = Installation(tmp_path)
    # Counted before serving, since a server empties old trash.
    done = installation.run("manage", "migrate")
    assert done.returncode == 0, done.stderr
    # A deleted finding had a table of its own, and is now a finding in the trash.
    if deleted := before.pop("memory_deleted", 0):
        before["memory_finding"] += deleted
    # The one recall held its own references, and they now have a row as a briefing's do.
    if "memory_sharedreferences" in before:
        before["memory_sharedreferences"] += 1
    after = as_known_then(row_counts(database), before)
    # A revision becomes the team's file where an agent has changed that file since.
    for counts in (before, after):
        counts["memory_knowledgefile"] += counts.pop("memory_filerevision")
    assert after == before

    with installation.serve("--workers", "1") as server:
        for path, reply in expected["replies"].items():
            then = without_second_author(reply)
            assert as_known_then(server.call("GET", path, keys["write"])[1], then) == then
        for name, place in PLACES.items():
            then = json.loads(max(release.glob(f"{name}-*.json")).read_bytes())
            assert_holds(json.loads(download(server, f"{place}/export", keys["write"])), then)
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


@pytest.mark.server
def test_after_the_upgrade_each_author_keeps_its_own_agents_text(tmp_path):
    release = Path(__file__).with_name("releases") / "cff1854"
    keys = json.loads((release / "replies.json").read_bytes())["keys"]
    load(release, tmp_path / "carryover.sqlite3")
    with Installation(tmp_path).serve("--workers", "1") as server:
        for key, own, other in (("agent", "first", "second"), ("second agent", "second", "first")):
            briefing, export = (
                download(server, f"{SHOP}/{part}", keys[key]) for part in ("briefing", "export")
            )
            for text in (
                f"A note by the {own}",
                f"A fix by the {own}",
                "staging sleeps",
                "Coupons never stack",
            ):
                assert text in briefing
            for text in (f"A flag by the {own}", f"A finding by the {own}", f"Run 3 of a log by the {own}"):
                assert text in export
            assert "The basket is at the top right." in export
            assert f"by the {other} author" not in briefing + export


@pytest.mark.parametrize("export", EXPORTS, ids=lambda path: f"{path.parent.name} {path.stem}")
def test_an_old_export_imports_whole(admin, scope, org_scope, export):
    organization = export.with_name(export.name.replace("project", "organization"))
    for place, file in ((org_scope, organization), (scope, export)):
        then = comparable(file.read_bytes())
        for memory in then["memories"]:
            if memory["title"] == "\u200b":
                memory["title"] = "Taxes are rounded up"
        bring(admin, place, file.read_bytes())
        assert_holds(comparable(exported(admin, place)), then)


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_fixture_holds_every_kind_of_object_that_its_release_has(tmp_path, release):
    load(release, tmp_path / "database")
    counts = row_counts(tmp_path / "database")
    # A device login lasts minutes, so none has to outlive an upgrade.
    assert {table for table, count in counts.items() if not count} <= {"accounts_devicelogin"}
    assert counts["memory_memory"]
