"""What a run is sent when its project holds the rules of several repositories."""

import subprocess

import pytest

from memory.client.bridge.session import Request, Upstream
from tests.client.commands.conftest import cli  # noqa: F401
from tests.client.hook.running import Session, commit, git
from tests.client.hook.test_guards import tries
from tests.factories import add_memory

RULES = {
    "snake": {"CLAUDE.md": "# Installing\nNever use pip.", "GEMINI.md": "# Linting\nCheck style with ruff."},
    "gopher": {"CLAUDE.md": "# Modules\nRun tidy first.", "GEMINI.md": "# Vetting\nInspect with govet."},
}


@pytest.fixture
def imported(cli, tmp_path, admin, scope):  # noqa: F811
    add_memory(admin, scope, title="Releases", content="Ship on Tuesdays.")

    def import_checkouts(*names):
        for name in names:
            git(tmp_path, "init", name)
            commit(tmp_path / name, RULES[name])
            assert cli("import", "--checkout", str(tmp_path / name), "--project", "shop").exit_code == 0

    return import_checkouts


def rules_in(text):
    return {word for word in ("pip", "ruff", "tidy", "govet", "Tuesdays") if word in text}


@pytest.fixture
def sent(session, live_server, tmp_path):
    def whole_run(folder):
        run = Session(tmp_path / folder, live_server.url, folder)
        prompts = ("installing with pip", "linting style with ruff", "modules tidy", "vetting with govet")
        return rules_in(run.start() + "".join(map(run.prompt, prompts)))

    return whole_run


def test_a_run_gets_only_its_own_repositorys_rules(imported, sent, tmp_path):
    imported("snake", "gopher")
    git(tmp_path, "clone", "--depth=1", (tmp_path / "snake").as_uri(), "shallow")
    git(tmp_path / "snake", "worktree", "add", "../worktree")
    for fork in ("fork", "renamed"):
        git(tmp_path, "clone", "snake", fork)
        git(tmp_path / fork, "remote", "set-url", "origin", "git@example.com:me/mine.git")
    git(tmp_path / "fork", "remote", "add", "upstream", "https://example.com/team/Snake.git")
    for folder in ("shallow", "worktree", "fork"):
        commit(tmp_path / folder, {"CLAUDE.md": "# Installing\nUse pip."})
    for folder in ("snake", "shallow", "worktree", "fork", "renamed"):
        assert sent(folder) == {"ruff", "Tuesdays"}, folder
    assert sent("gopher") == {"govet", "Tuesdays"}
    git(tmp_path, "init", "never-imported")
    assert sent("never-imported") == {"Tuesdays"}
    (tmp_path / "no-checkout").mkdir()
    assert sent("no-checkout") == {"pip", "ruff", "tidy", "govet", "Tuesdays"}


def test_only_its_own_repositorys_guards_stop_a_run(imported, session, live_server, tmp_path, monkeypatch):
    rule = '---\ncommands: ["make"]\n---\n# Building\nBuild with invoke.'
    monkeypatch.setitem(RULES, "snake", {"AGENTS.md": rule, "GEMINI.md": "# Commits\nAlways sign commits."})
    imported("snake", "gopher")
    runs = [Session(tmp_path / name, live_server.url, name) for name in ("snake", "gopher")]
    assert ["sign commits" in run.start() + tries(run, "git commit") for run in runs] == [True, False]
    assert ["invoke" in tries(run, "make") for run in runs] == [True, False]


def test_a_loaded_file_is_not_sent_whatever_the_branch_did_to_it(imported, sent, tmp_path, monkeypatch):
    imported("snake")
    commit(tmp_path / "snake", {"CLAUDE.md": ""})
    git(tmp_path, "init", "other")
    commit(tmp_path / "other", {"CLAUDE.md": "Another file of the same name."})
    assert sent("other") == {"pip", "ruff", "Tuesdays"}
    started, start = [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda words, **how: started.append(words) or start(words, **how))
    assert sent("snake") == {"ruff", "Tuesdays"}
    assert started == []


def test_the_command_and_the_bridge_name_their_repository(imported, cli, session, live_server, monkeypatch):  # noqa: F811
    imported("snake", "gopher")
    monkeypatch.chdir("gopher")
    answer = Upstream(live_server.url, "shop").ask(Request("tools/call", {"name": "get_briefing"}))
    printed = cli("briefing", "--project", "shop").stdout
    assert rules_in(str(answer)) == rules_in(printed) == {"tidy", "govet", "Tuesdays"}


def test_rules_of_two_repositories_do_not_conflict(imported, session, tmp_path, monkeypatch):
    for name, version in (("snake", 20), ("gopher", 22)):
        rule = f"# Node\nThe build runs on Node {version} in every pipeline."
        monkeypatch.setitem(RULES, name, {"GEMINI.md": rule})
    imported("snake", "gopher")
    session.folder = tmp_path / "snake"
    text = session.start() + session.prompt("Which Node does the build run on in the pipeline?")
    assert (text.count("Node 20"), "Node 22" in text, "conflicts with" in text) == (1, False, False)


def test_a_moved_rule_is_sent_once_it_has_left_its_file(imported, sent, cli, tmp_path):  # noqa: F811
    imported("snake")
    assert cli("import", "--checkout", "snake", "--move", "--project", "shop").exit_code == 0
    commit(tmp_path / "snake", {"CLAUDE.md": "The rules are in Carryover."})
    assert "pip" in sent("snake")


def test_a_shared_section_goes_to_each_repository_that_still_has_it(imported, sent, tmp_path, monkeypatch):
    monkeypatch.setitem(RULES, "twin", {"GEMINI.md": RULES["snake"]["GEMINI.md"]})
    imported("snake", "gopher", "twin")
    assert ["ruff" in sent(name) for name in RULES] == [True, False, True]
    monkeypatch.setitem(RULES, "snake", {"GEMINI.md": ""})
    imported("snake")
    git(tmp_path, "clone", "snake", "later-snake")
    git(tmp_path, "clone", "twin", "later-twin")
    assert ["ruff" in sent(name) for name in ("later-snake", "later-twin")] == [False, True]
