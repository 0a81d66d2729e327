import subprocess

import pytest

from memory.models import Memory
from tests.client.commands.running import failed, ok
from tests.client.hook.running import commit, git


@pytest.fixture
def checkout(home):
    root = home / "shop"
    files = {
        "AGENTS.md": "# Root\nSee @docs/ship.md, @../private.md and @package.json",
        "api/AGENTS.md": "# Api\nJSON only.",
        "docs/ship.md": "# Ship\nBy courier.",
        "docs/web.md": "# Web\nNo frames.",
        "shared/go.md": "---\npaths: '*.go'\n---\n# Go\nVet it.",
        "package.json": "{}",
        ".notes/a.md": "# Kiro\nHidden.",
        ".claude/worktrees/w/AGENTS.md": "# Copy\nOld.",
        "../private.md": "# Private\nMine.",
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    (root / "web").mkdir()
    links = {
        "CLAUDE.md": "AGENTS.md",
        "GEMINI.md": "../private.md",
        "web/CLAUDE.md": "../docs/web.md",
        ".claude/rules": "../shared",
    }
    for name, target in links.items():
        (root / name).symlink_to(target)
    for command in (["init", "-q"], ["add", "-f", "."]):
        subprocess.run(["git", "-C", root, *command], check=True)
    (root / "api/CLAUDE.md").write_text("# Draft\nUntracked.")
    return root


def stored():
    return list(Memory.objects.order_by("-created_at").values_list("title", "paths"))


def test_a_checkout_gives_its_tracked_rules_and_names_the_rest(cli, checkout):
    result = cli("import", "--checkout", checkout / "api")
    assert "api/AGENTS.md\t1\t4\tapi/**" in ok(result)
    assert stored() == [
        ("Root", []),
        ("Ship", []),
        ("Go", ["*.go"]),
        ("Api", ["api/**"]),
        ("Web", ["web/**"]),
    ]
    passed_over = "".join(line for line in result.stderr.splitlines() if line.startswith("Passed over"))
    for name in (
        "../private.md",
        "package.json",
        "GEMINI.md",
        ".notes",
        ".claude/worktrees",
        "api/CLAUDE.md",
    ):
        assert name in passed_over
    assert result.stderr.splitlines()[-1].startswith("The saving comes once you remove or shorten them")
    assert "Added 0 memories and skipped 5 repeats" in cli("import", "--checkout", checkout).stderr


def test_a_deleted_file_is_not_named(cli, checkout):
    (checkout / "api/AGENTS.md").unlink()
    result = cli("import", "--checkout", checkout)
    assert "api/AGENTS.md" not in ok(result) + result.stderr


def test_a_named_folder_keeps_its_place_in_the_checkout(cli, checkout):
    ok(cli("import", checkout / "api"))
    assert stored() == [("Api", ["api/**"]), ("Draft", ["api/**"])]
    said = cli("import", checkout, "--dry-run").stderr
    for name in ("CLAUDE.md", ".claude/rules", ".claude/worktrees", ".notes"):
        assert f"Passed over {name}:" in said


def test_a_folder_that_is_no_checkout_is_refused(cli, home):
    assert "not a git repository" in failed(cli("import", "--checkout", home))


def contents():
    return sorted(Memory.objects.filter(status="active").values_list("content", flat=True))


def rules(root, build, more=""):
    commit(root, {"AGENTS.md": f"# Build\n{build}\n\n# Review\nTwo people approve.\n{more}"})


@pytest.mark.parametrize("whole", [True, False])
def test_two_repositories_leave_each_others_memories_alone(cli, home, whole):
    def imported(name):
        return cli("import", *(["--checkout", home / name] if whole else [home / name / "AGENTS.md"])).stderr

    for name, build, more in (("api", "Run make.", "# Logs\nAs JSON."), ("web", "Run npm.", "")):
        git(home, "init", name)
        rules(home / name, build, more)
        assert "No longer in their files" not in imported(name)
    rules(home / "web", "Run pnpm.")
    assert "Added 0 memories, updated 1" in imported("web")
    assert "Added 0 memories and skipped 3" in imported("api")
    assert contents() == ["As JSON.", "Run make.", "Run pnpm.", "Two people approve."]


@pytest.mark.parametrize("copy", ["shallow clone", "worktree", "renamed"])
def test_another_copy_of_a_repository_updates_its_memories(cli, home, copy):
    git(home, "init", "api")
    rules(home / "api", "Run make.")
    ok(cli("import", "--checkout", home / "api"))
    rules(home / "api", "Use just.")
    if copy == "shallow clone":
        git(home, "clone", "--depth=1", (home / "api").as_uri(), "work")
        git(home / "work", "remote", "set-url", "origin", "git@example.com:fork/API.git")
    elif copy == "worktree":
        git(home / "api", "worktree", "add", "--detach", "../work")
    else:
        (home / "api").rename(home / "work")
    ok(cli("import", "--checkout", home / "work"))
    assert contents() == ["Two people approve.", "Use just."]


def test_nested_rules_and_other_names_are_read_or_named_and_skills_are_not_invited(cli, home):
    git(home, "init", "shop")
    root = home / "shop"
    files = {
        ".windsurfrules": "Surf.",
        "agents.md": "Lower.",
        "docs/agents.md": "A page.",
        "web/.claude/rules/ui.md": "---\npaths: src/**/*.tsx\n---\nSmall.",
        ".github/copilot-instructions.md": "@agents.md",
        ".agents/skills/ship/SKILL.md": "Skill.",
        ".claude/skills/ship/AGENTS.md": "Skill.",
    }
    commit(root, files)
    git(root, "worktree", "add", "copies/next")
    said = cli("import", "--checkout", root).stderr
    assert sorted(stored()) == [("Lower", []), ("Small", ["web/src/**/*.tsx"]), ("Surf", [])]
    assert "Passed over docs/agents.md" in said
    assert "copilot-instructions" not in said
    assert ["Name it" in line for line in said.splitlines() if "/skills" in line] == [False, False]

    result = cli("import", root, "--dry-run")
    assert "Skill" not in ok(result)
    assert "copies/next" not in ok(result)
    assert "Passed over copies/next" in result.stderr
    assert "Passed over .agents:" not in result.stderr


def test_the_refusal_of_excels_csv_gives_the_option_that_reads_it(cli, home):
    (home / "a.csv").write_bytes("title;content\r\nMaße;Größen in €".encode("cp1252"))
    said = failed(cli("import", home / "a.csv"))
    assert "“Maße”" in said
    ok(cli("import", home / "a.csv", *said.split("`")[1].split()))
    assert contents() == ["Größen in €"]
