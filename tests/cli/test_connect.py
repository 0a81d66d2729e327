import codecs
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from config.main import main
from memory.formats.clients.catalog import CLIENTS
from tests.factories import ProjectFactory, add_memory, make_token


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "repository"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def token(transactional_db, admin, project):
    return make_token(admin, "agent")


@pytest.fixture
def carryover(folder, live_server, token, tmp_path):
    def run(*arguments, **variables):
        environment = {
            "CARRYOVER_URL": live_server.url,
            "CARRYOVER_API_KEY": token,
            "CARRYOVER_PROJECT": "shop",
            "HOME": str(tmp_path),
            "XDG_CONFIG_HOME": str(tmp_path / "config"),
            "XDG_CACHE_HOME": str(tmp_path / "cache"),
            "PATH": str(Path(sys.executable).parent),
        }
        return CliRunner().invoke(main, arguments, env=environment | variables, catch_exceptions=False)

    return run


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_refused(result, cause):
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr


def test_every_client_is_set_up_once_without_the_key(carryover, folder, token):
    for name in CLIENTS:
        assert_refused(carryover("connect", name, "--check"), f"run `carryover connect {name}")
        assert carryover("connect", name, CARRYOVER_PROJECT=None).stdout.count("Created")
        again = json.loads(carryover("connect", name, "--json").stdout)
        assert {file["status"] for file in again["files"]} == {"unchanged"}
        assert "accepts the key" in carryover("connect", name, "--check").stdout
    assert not any(token.encode() in content for content in contents(folder).values())


def test_the_written_hook_and_address_both_bring_the_briefing(carryover, folder, token, admin, scope, client):
    ProjectFactory(organization=admin.organization)
    add_memory(admin, scope, content="Login is at /login")
    carryover("connect", "claude-code")
    [group] = json.loads((folder / ".claude/settings.json").read_text())["hooks"]["SessionStart"]
    event = json.dumps({"hook_event_name": "SessionStart", "session_id": "a"})
    env = {**os.environ, "CARRYOVER_API_KEY": token, "PATH": str(Path(sys.executable).parent)}
    assert b"Login is at /login" in subprocess.check_output(
        shlex.split(group["hooks"][0]["command"]), input=event.encode(), env=env
    )


def test_it_says_that_prompts_go_to_the_server(carryover):
    assert "CARRYOVER_PROMPTS=0" in carryover("connect", "claude-code").stderr


def test_an_address_from_the_checkout_needs_a_yes(carryover, folder, live_server, monkeypatch):
    carryover("connect", "claude-code")
    before, unnamed = contents(folder), {"CARRYOVER_URL": None, "CARRYOVER_PROJECT": None}
    check = ("connect", "claude-code", "--check")
    assert_refused(carryover(*check, **unnamed), f"This checkout names the server {live_server.url}")
    monkeypatch.setattr("memory.cli.connect.sys", SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True)))
    monkeypatch.setattr("click.confirm", lambda *_, **__: False)
    assert_refused(carryover("connect", "claude-code", **unnamed), "nothing was changed")
    monkeypatch.setattr("click.confirm", lambda *_, **__: True)
    assert "accepts the key" in carryover(*check, **unnamed).stdout
    assert contents(folder) == before


def test_check_fails_where_the_hook_would_refuse_the_address(carryover, live_server, stub):
    carryover("connect", "claude-code")
    check = ("connect", "claude-code", "--check", "--base-url", live_server.url)
    assert_refused(carryover(*check, CARRYOVER_URL=stub.url), "the key was not sent")


@pytest.mark.parametrize(
    ("content", "cause"), [(b"{", "not valid JSON"), ("{}".encode("utf-16"), "not UTF-8")]
)
def test_a_broken_second_file_leaves_the_first_alone(carryover, folder, content, cause):
    (folder / ".claude").mkdir()
    (folder / ".claude/settings.json").write_bytes(content)
    assert_refused(carryover("connect", "claude-code"), f".claude/settings.json is {cause}")
    assert contents(folder) == {".claude/settings.json": content}


@pytest.mark.parametrize("before", [{}, {".mcp.json": b"{}"}])
def test_a_failed_second_write_takes_back_the_first(carryover, folder, monkeypatch, before):
    for name, content in before.items():
        (folder / name).write_bytes(content)
    replace = Path.replace

    def deny_settings(draft, target):
        if target.name == "settings.json":
            raise PermissionError(13, "Permission denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", deny_settings)
    assert_refused(carryover("connect", "claude-code"), "Cannot write .claude/settings.json")
    assert contents(folder) == before


def test_check_names_what_the_client_would_trip_on(carryover, folder, token):
    assert_refused(carryover("connect", "cursor", "--project", "my shop"), "not a project's id")
    carryover("connect", "claude-code", CARRYOVER_API_KEY=None)
    check = ("connect", "claude-code", "--check")
    assert_refused(carryover(*check, CARRYOVER_API_KEY="${KEY}"), "unexpanded")
    assert_refused(carryover(*check, CARRYOVER_API_KEY="cok_wrong"), "not known")
    assert_refused(carryover(*check, PATH=str(folder)), "not on the PATH")
    assert_refused(carryover(*check, CARRYOVER_PROJECT="blog"), ".mcp.json is not set up for blog")
    carryover("connect", "claude-code", CARRYOVER_PROJECT="blog")
    assert_refused(carryover(*check, CARRYOVER_PROJECT="blog"), "project")


def test_check_notices_a_server_whose_mcp_is_out_of_reach(carryover, stub):
    carryover("connect", "cursor", CARRYOVER_URL=stub.url)
    assert_refused(
        carryover("connect", "cursor", "--check", CARRYOVER_URL=stub.url), "/mcp?project=shop gave HTTP 501"
    )
