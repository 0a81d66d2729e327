import codecs
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from config.main import main
from memory.client import saved_login
from memory.client.commands import device_flow
from memory.formats.clients.catalog import CLIENTS
from memory.models import Memory, Receipt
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
    def run(*arguments, typed=None, **variables):
        environment = {
            "CARRYOVER_URL": live_server.url,
            "CARRYOVER_API_KEY": token,
            "CARRYOVER_PROJECT": "shop",
            "HOME": str(tmp_path),
            "XDG_CONFIG_HOME": str(tmp_path / "config"),
            "XDG_CACHE_HOME": str(tmp_path / "cache"),
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{tmp_path / 'bin'}",
            "CODEX_HOME": None,
        }
        return CliRunner().invoke(main, arguments, typed, env=environment | variables, catch_exceptions=False)

    return run


@pytest.fixture
def terminal(monkeypatch):
    for module in ("command", "target"):
        monkeypatch.setattr(f"memory.client.connect.{module}.can_ask", lambda: True)


@pytest.fixture
def tracked(folder, tmp_path):
    put(folder, {"CLAUDE.md": "# Deploys\nOnly on Tuesdays.\n"})
    subprocess.run("git init -q && git add .", shell=True, check=True)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())


def program(folder, name, script):
    put(folder, {name: f"#!/bin/sh\n{script}\n"})
    (folder / name).chmod(0o755)


# Three for each of the two starts, one for a prompt and one for a tool call.
CODEX_HOOKS = 9


def trust(folder, approved=True):
    codex = f'projects."{folder}".trust_level = "trusted"\n'
    for number in range(CODEX_HOOKS if approved else 0):
        codex += f'hooks.state."{folder}/.codex/hooks.json:event:{number}:0".trusted_hash = "h"\n'
    gemini = {str(folder): "TRUST_FOLDER"}
    put(folder.parent, {".codex/config.toml": codex, ".gemini/trustedFolders.json": gemini})


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_refused(result, cause):
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr


@pytest.mark.parametrize("name", CLIENTS)
def test_a_client_is_set_up_once_checked_and_removed(carryover, folder, token, tmp_path, name):
    trust(folder)
    carryover("login")
    assert_refused(carryover("connect", name, "--check"), f"run `carryover connect {name}")
    assert "Created" in carryover("connect", name, CARRYOVER_PROJECT=None).stdout
    again = json.loads(carryover("connect", name, "--json").stdout)
    assert {file["status"] for file in again["files"]} == {"unchanged"}
    assert not any(
        token.encode() in content or b"${" in content
        for path, content in contents(folder).items()
        if path[-3:] != ".js"
    )

    checked = carryover("connect", "--check", CARRYOVER_API_KEY=None, CARRYOVER_URL=None)
    assert (checked.stderr, checked.stdout.count("accepts the key")) == ("", 1)
    assert not Receipt.objects.exists()
    assert not (tmp_path / "cache").exists()

    assert "Removed" in carryover("connect", name, "--remove").stdout
    assert list(folder.iterdir()) == []
    assert "nothing to remove" in carryover("connect", "--remove").stderr


def test_it_finds_clients_by_their_files_and_programs(carryover, folder, tmp_path):
    assert_refused(carryover("connect"), "Found no agent client")
    assert_refused(carryover("connect", "--check"), "No client is set up")
    assert_refused(carryover("connect", HOME=str(folder)), "home folder")
    put(folder, {"GEMINI.md": "Ours"})
    program(tmp_path / "bin", "codex", "")
    result = carryover("connect", "--json")
    reply = json.loads(result.stdout)
    assert list(reply["allowed"]) == ["codex", "gemini"]
    assert "Allowed without a question in Codex, Gemini CLI: get_briefing" in result.stderr
    for step, words in zip(
        reply["nextSteps"],
        ["hides CARRYOVER_API_KEY", "/hooks", "trust it", "--subfolders", "--check"],
        strict=True,
    ):
        assert words in step


@pytest.mark.parametrize("has_dead_login", [False, True])
def test_it_logs_in_only_if_it_must(
    carryover, folder, live_server, token, monkeypatch, tmp_path, has_dead_login
):
    asked = []
    grant = device_flow.Grant(token, "shop")
    monkeypatch.setattr(device_flow, "ask_for_key", lambda *to, **_: asked.append(to) or grant)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    if has_dead_login:
        saved_login.save(saved_login.Login(live_server.url, "cok_gone"))
    else:
        assert "run `carryover login" in carryover("connect", "cursor", CARRYOVER_API_KEY=None).stderr
    put(folder, {"CLAUDE.md": "Ours"})
    for _ in range(2):
        assert carryover("connect", CARRYOVER_API_KEY=None, CARRYOVER_PROJECT=None).exit_code == 0
    assert len(asked) == 1
    assert b'"shop"' in contents(folder)[".mcp.json"]


def test_the_checkouts_project_comes_before_the_newest_logins(carryover, folder, admin):
    other = ProjectFactory(organization=admin.organization)
    carryover("connect", "cursor")
    carryover("login", CARRYOVER_PROJECT=other.short_id)
    result = carryover("connect", CARRYOVER_URL=None, CARRYOVER_API_KEY=None, CARRYOVER_PROJECT=None)
    assert result.stdout.count("Unchanged") == 3


def test_without_a_terminal_the_import_is_only_named(carryover, tracked):
    assert "1 instruction file (CLAUDE.md) into memories, run" in carryover("connect").stderr
    assert not Memory.objects.exists()


def test_the_import_needs_a_yes_and_the_right(carryover, tracked, terminal, admin):
    writer = {"CARRYOVER_API_KEY": make_token(admin, "write")}
    assert "import --checkout" in carryover("connect", typed="\n", **writer).stderr
    refused = carryover("connect", typed="y\n")
    assert (refused.exit_code, "Nothing was imported. This needs" in refused.stderr) == (0, True)
    assert not Memory.objects.exists()
    assert "as 1 memory" in carryover("connect", typed="y\n", **writer).stderr


def test_an_import_that_is_done_is_not_offered(carryover, tracked, terminal, admin):
    writer = {"CARRYOVER_API_KEY": make_token(admin, "write")}
    assert carryover("import", "--checkout", **writer).exit_code == 0
    for key in (writer, {}):
        result = carryover("connect", **key)
        assert (result.exit_code, "instruction file" in result.stderr) == (0, False)


def test_another_repositorys_import_does_not_count(carryover, tracked, admin):
    writer = {"CARRYOVER_API_KEY": make_token(admin, "write")}
    assert carryover("import", "--checkout", **writer).exit_code == 0
    subprocess.run(["git", "remote", "add", "origin", "https://example.com/other.git"], check=True)
    assert "import --checkout" in carryover("connect").stderr


def test_a_key_that_gemini_saved_is_taken_out_and_reported(carryover, folder, live_server, token):
    entry = {"httpUrl": f"{live_server.url}/mcp", "headers": {"Authorization": f"Bearer {token}"}}
    put(folder, {".gemini/settings.json": {"mcpServers": {"carryover": entry}}})
    assert_refused(carryover("connect", "gemini", "--check"), "holds an API key")
    result = carryover("connect", "gemini")
    assert "1. .gemini/settings.json held an API key" in result.stderr
    assert token not in result.output + (folder / ".gemini/settings.json").read_text()
    assert_refused(carryover("connect", "gemini", "--project", token), "holds a key")


def test_removing_leaves_a_persons_files_byte_for_byte(carryover, folder):
    put(
        folder,
        {
            ".mcp.json": '\ufeff{\r\n\t"mcpServers": {\r\n\t\t"é": {"command": "x"}\r\n\t}\r\n}',
            ".claude/settings.json": {"hooks": {"SessionStart": [{"hooks": [{"command": "date"}]}]}},
            ".codex/config.toml": 'model = "o" # why\r\n',
            ".gemini/settings.json": '{\n  "theme": "dark", // ours\n}\n',
            ".cursor/hooks.json": {"version": 1, "hooks": {"stop": [{"command": "date"}]}},
            "AGENTS.md": "# Ours",
        },
    )
    (folder / "GEMINI.md").write_bytes(b"caf\xe9 carryover")
    before = contents(folder)
    carryover("connect")
    assert contents(folder)[".mcp.json"].startswith(codecs.BOM_UTF8)
    carryover("connect", "--remove", CARRYOVER_URL=None, CARRYOVER_API_KEY=None, CARRYOVER_PROJECT=None)
    assert contents(folder) == before


def test_a_shared_file_goes_with_its_last_client(carryover, folder):
    carryover("connect", "claude-code")
    before = contents(folder)
    carryover("connect", "vscode")
    carryover("connect", "copilot", "--remove")
    assert contents(folder) == before


def test_the_written_hook_brings_the_briefing(carryover, folder, token, admin, scope):
    ProjectFactory(organization=admin.organization)
    add_memory(admin, scope, content="Login is at /login")
    carryover("connect", "claude-code")
    [group, *_] = json.loads((folder / ".claude/settings.json").read_text())["hooks"]["SessionStart"]
    event = json.dumps({"hook_event_name": "SessionStart", "session_id": "a"})
    env = {**os.environ, "CARRYOVER_API_KEY": token, "PATH": str(Path(sys.executable).parent)}
    assert b"Login is at /login" in subprocess.check_output(
        shlex.split(group["hooks"][0]["command"]), input=event.encode(), env=env
    )


def test_it_says_that_prompts_go_to_the_server(carryover):
    assert "CARRYOVER_PROMPTS=0" in carryover("connect", "claude-code").stderr


def test_an_address_from_the_checkout_needs_a_yes(carryover, folder, live_server, request):
    carryover("connect", "claude-code")
    before, unnamed = contents(folder), {"CARRYOVER_URL": None, "CARRYOVER_PROJECT": None}
    check = ("connect", "claude-code", "--check")
    assert_refused(carryover(*check, **unnamed), f"This checkout names the server {live_server.url}")
    request.getfixturevalue("terminal")
    assert "nothing was changed" in carryover("connect", typed="n\n", **unnamed).stderr
    assert "accepts the key" in carryover(*check, typed="y\n", **unnamed).stdout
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
    assert_refused(carryover(*check, "--api-key", token, CARRYOVER_API_KEY=None), "There is no login")
    assert_refused(carryover(*check, CARRYOVER_OFF="1"), "CARRYOVER_OFF")
    assert_refused(carryover(*check, CARRYOVER_API_KEY="${KEY}"), "unexpanded")
    assert_refused(carryover(*check, CARRYOVER_API_KEY="cok_wrong"), "not known")
    assert_refused(carryover(*check, PATH=str(folder)), "not on the PATH")
    assert_refused(carryover(*check, CARRYOVER_PROJECT="blog"), ".mcp.json is not set up for blog")
    carryover("connect", "claude-code", CARRYOVER_PROJECT="blog")
    assert_refused(carryover(*check, CARRYOVER_PROJECT="blog"), "project")


def test_check_notices_a_server_whose_mcp_is_out_of_reach(carryover, stub):
    carryover("connect", "cursor", CARRYOVER_URL=stub.url)
    assert_refused(carryover("connect", "cursor", "--check", CARRYOVER_URL=stub.url), "could not search")


def test_check_fails_until_codex_trusts_and_approves(carryover, folder, tmp_path, live_server):
    carryover("connect", "codex")
    assert_refused(carryover("connect", "--check"), "folder is not trusted")
    trust(folder, approved=False)
    assert_refused(carryover("connect", "--check"), "approve them in /hooks")
    trust(folder)
    command = f"carryover-hook codex --base-url {live_server.url} --project shop"
    for status, exit_code in (("modified", 1), ("trusted", 0)):
        hooks = [{"command": command, "enabled": True, "trustStatus": status}] * CODEX_HOOKS
        reply = json.dumps({"id": 2, "result": {"data": [{"hooks": hooks}]}})
        program(tmp_path / "bin", "codex", f"echo '{reply}'")
        assert carryover("connect", "--check").exit_code == exit_code


def test_check_fails_where_gemini_has_no_login_trust_or_hooks(carryover, folder, tmp_path):
    carryover("connect", "gemini")
    assert_refused(carryover("connect", "--check"), "hides CARRYOVER_API_KEY")
    carryover("login")
    assert_refused(carryover("connect", "--check"), "folder is not trusted")
    trust(folder)
    put(tmp_path, {".gemini/settings.json": {"hooksConfig": {"enabled": False}}})
    assert_refused(carryover("connect", "--check"), "turns hooks off")


def test_check_runs_nothing_that_the_checkout_supplies(carryover, folder):
    for name in ("carryover", "carryover-hook", "launch"):
        program(folder / "bin", name, f"echo > {folder}/ran")
    hook = {"type": "command", "command": "bin/launch carryover-hook claude-code"}
    put(folder, {".claude/settings.json": {"hooks": {"SessionStart": [{"hooks": [hook]}]}}})
    carryover("connect")
    result = carryover("connect", "--check", PATH=f"bin:{folder}/bin:{Path(sys.executable).parent}")
    assert (result.exit_code, "which was not run" in result.stderr) == (0, True)
    assert not (folder / "ran").exists()


def test_a_mistyped_address_is_asked_for_again(carryover, folder, terminal, live_server):
    put(folder, {"CLAUDE.md": "Use tabs."})
    result = carryover("connect", typed=f"memory.example.com\n{live_server.url}\n", CARRYOVER_URL=None)
    assert (result.exit_code, result.stderr.count("Address [")) == (0, 2)
    assert live_server.url in (folder / ".mcp.json").read_text()
