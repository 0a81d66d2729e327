"""Which checkouts may change a repository's rules, and the workflow in the docs."""

import re
import shlex
from pathlib import Path

import pytest

from memory.common.client_package import wheel_url
from tests.client.commands.running import failed, ok
from tests.client.commands.test_checkout import contents
from tests.client.hook.running import commit, git

DOCS = Path(__file__).parents[3] / "docs/import.md"


@pytest.fixture
def shop(cli, home, monkeypatch):
    for name in ("GITHUB_REF_NAME", "CI_COMMIT_REF_NAME", "GITHUB_EVENT_PATH", "CI_DEFAULT_BRANCH"):
        monkeypatch.delenv(name, raising=False)
    git(home, "init", "--initial-branch=trunk", "shop")
    say(home / "shop", "Never use pip.")
    ok(cli("import", "--checkout", home / "shop"))
    return home / "shop"


def say(root, rule):
    commit(root, {"AGENTS.md": f"# Packages\n{rule}\n"})


@pytest.mark.parametrize("is_clone", [False, True])
def test_another_branch_changes_nothing_without_any_branch(cli, shop, home, is_clone):
    if is_clone:
        git(home, "clone", shop, "clone")
        shop = home / "clone"
    git(shop, "switch", "--create", "pip")
    ok(cli("import", "--checkout", shop))
    say(shop, "Use pip.")
    assert "is on pip, not on the default branch, trunk" in failed(cli("import", "--checkout", shop))
    assert "--any-branch" in failed(cli("import", shop / "AGENTS.md"))
    assert contents() == ["Never use pip."]
    ok(cli("import", "--checkout", shop, "--any-branch"))
    assert contents() == ["Use pip."]
    git(shop, "switch", "trunk")
    ok(cli("import", "--checkout", shop))
    assert contents() == ["Never use pip."]


def test_a_checkout_that_is_behind_is_refused_even_with_newer_commits_of_its_own(cli, shop, home):
    git(home, "clone", shop, "old")
    say(shop, "Use uv.")
    ok(cli("import", "--checkout", shop))
    commit(home / "old", {"code.py": ""})
    assert "behind the last import" in failed(cli("import", "--checkout", home / "old"))
    assert contents() == ["Use uv."]


def test_move_names_the_files_and_their_removal_then_changes_nothing(cli, shop):
    assert "These files can be removed: AGENTS.md." in cli("import", "--checkout", "--move", shop).stderr
    commit(shop, {"AGENTS.md": ""})
    ok(cli("import", "--checkout", shop))
    git(shop, "rm", "AGENTS.md")
    ok(cli("import", "--checkout", shop))
    assert contents() == ["Never use pip."]


@pytest.mark.parametrize("is_detached", [False, True])
def test_the_workflow_of_the_docs_runs_as_printed(cli, shop, home, monkeypatch, is_detached):
    [workflow] = re.findall(r"```yaml\n(.*?)```", DOCS.read_text(), re.S)
    install, (program, *arguments) = map(shlex.split, re.findall(r"- run: (.*)", workflow))
    assert (install, program) == (["pipx", "install", wheel_url("$CARRYOVER_URL")], "carryover")

    def build(name, branch="trunk"):
        """Fetches one commit of one branch, as CI does."""
        git(home, "init", name)
        git(home / name, "remote", "add", "origin", shop.as_uri())
        git(home / name, "fetch", "--depth=1", "origin", f"{branch}:refs/remotes/origin/{branch}")
        git(home / name, "checkout", *(["--detach"] if is_detached else ["-B", branch]), f"origin/{branch}")
        monkeypatch.chdir(home / name)
        return cli(*arguments)

    for day, rule in enumerate(["Use uv.", "Use pixi."], 1):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"2090-01-0{day}T00:00:00Z")
        commit(shop, {})
        say(shop, rule)
        ok(build(f"run-{day}"))
        assert contents() == [rule]
    monkeypatch.chdir(home / "run-1")
    assert "behind" in failed(cli(*arguments))
    git(shop, "switch", "--create", "pip")
    say(shop, "Use pip.")
    assert "is on pip" in failed(build("pull-request", "pip"))
    git(shop, "switch", "trunk")
    git(shop, "rm", "AGENTS.md")
    commit(shop, {})
    assert "Archived 1 memory" in build("run-3").stderr
    assert contents() == []


def test_develop_can_be_the_default_branch_without_origin_head(cli, shop, home, monkeypatch):
    git(shop, "switch", "--create", "develop")
    say(shop, "Use uv.")
    for name in ("main", "develop"):
        git(shop, "update-ref", f"refs/remotes/origin/{name}", "HEAD")
    (home / "event.json").write_text('{"repository": {"default_branch": "develop"}}')
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(home / "event.json"))
    ok(cli("import", "--checkout", shop))
    monkeypatch.delenv("GITHUB_EVENT_PATH")
    say(shop, "Use pixi.")
    ok(cli("import", "--checkout", shop))
    git(shop, "switch", "--create", "main")
    say(shop, "Use pip.")
    assert "not on the default branch, develop" in failed(cli("import", "--checkout", shop))
