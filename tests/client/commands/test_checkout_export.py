import io
import json
import os
import subprocess
import sys
import zipfile
from importlib.util import find_spec

import pytest

from memory.client import disk
from memory.client.failures import Failure
from memory.models import Memory
from memory.wire import client_wheel
from tests.client.commands.running import failed, ok
from tests.client.hook.running import commit, git

ROOT = (
    "\ufeff<!-- Ask first. -->\n# Shop\n\nWe sell tea.\n\n## Build\n\n- Run make.\n"
    "<!-- Slow. -->\n- Run lint.\n\n"
    "@docs/ship.md\n\n---\n\n## Review\n\nTwo people approve.\n"
).replace("\n", "\r\n")
FILES = {
    "AGENTS.md": ROOT,
    "docs/ship.md": "# Ship\nBy courier.",
    "api/AGENTS.md": "# Api\n\nJSON only.\n",
    ".claude/rules/go.md": "---\npaths: '*.go'\n---\n# Go\nVet it.\n",
}


@pytest.fixture
def root(home):
    git(home, "init", "shop")
    for name, text in FILES.items():
        (home / "shop" / name).parent.mkdir(parents=True, exist_ok=True)
        (home / "shop" / name).write_bytes(text.encode())
    (home / "shop/CLAUDE.md").symlink_to("AGENTS.md")
    git(home / "shop", "add", "-f", ".")
    commit(home / "shop", {"README": "Tea."})
    return home / "shop"


def files(root):
    paths = (path for path in root.rglob("*.md") if not path.is_symlink())
    return {str(path.relative_to(root)): path.read_bytes().decode() for path in paths}


def memory(text):
    return Memory.objects.get(content__contains=text).pk


def active():
    return sorted(Memory.objects.filter(status="active").values_list("content", "paths"))


def round_trip(cli, root):
    """Exports, and checks that neither a second export nor an import changes anything."""
    ok(cli("export", "--checkout", root))
    written, before = files(root), active()
    assert "Changed 0 files" in cli("export", "--checkout", root).stderr
    git(root, "init")
    git(root, "add", "-f", ".")
    commit(root, {"README": str(written)})
    ok(cli("import", "--checkout", root, "--any-branch"))
    assert active() == before
    assert "Changed 0 files" in cli("export", "--checkout", root).stderr
    return written


@pytest.mark.parametrize("split", ["section", "bullet"])
def test_edits_change_only_their_own_lines(cli, root, split):
    ok(cli("import", "--checkout", root, "--split", split))
    assert round_trip(cli, root) == FILES
    build = Memory.objects.get(content__contains="Run lint")
    ok(cli("memories", "update", build.pk, "--content", build.content.replace("lint", "ruff")))
    ok(cli("memories", "update", memory("JSON only"), "--title", "Replies"))
    ok(cli("memories", "delete", memory("Two people")))
    assert round_trip(cli, root) == FILES | {
        "AGENTS.md": ROOT.replace("lint", "ruff").partition("\r\n## Review")[0],
        "api/AGENTS.md": "# Replies\n\nJSON only.\n",
    }


@pytest.mark.parametrize("target", ["shop", "empty/shop"])
def test_other_memories_get_files_with_their_scope(cli, root, home, target):
    ok(cli("import", "--checkout", root, "--move"))
    ok(
        cli(
            "memories",
            "create",
            "--category=project",
            "--content",
            "Use pnpm.",
            "--title",
            "Packages",
            "--path",
            "web/**",
        )
    )
    ok(
        cli(
            "memories",
            "create",
            "--category=project",
            "--content",
            "No any.\n\n## Why\n\nIt hides bugs.",
            "--title",
            "Types",
            "--path",
            "lib/**",
            "--path",
            "*.ts",
        )
    )
    ok(cli("memories", "update", memory("JSON only"), "--path", "rest/**"))
    ok(cli("knowledge", "put", "rules.md", "--content", "Be brief."))
    written = round_trip(cli, home / target)
    assert written["web/AGENTS.md"] == "## Packages\n\nUse pnpm.\n"
    assert "JSON only." in written["rest/AGENTS.md"]
    assert not written.get("api/AGENTS.md")
    assert "Be brief." in written["AGENTS.md"]
    assert "@docs/ship.md" in written["AGENTS.md"]


def test_newer_work_in_a_file_is_kept(cli, root):
    ok(cli("import", "--checkout", root))
    (root / "api/AGENTS.md").write_text("# Api\n\nJSON only. Or XML.\n")
    before = files(root)
    assert "keeps its own text" in cli("export", "--checkout", root).stderr
    ok(cli("memories", "update", memory("JSON only"), "--content", "YAML only."))
    ok(cli("memories", "update", memory("Vet it"), "--content", "Lint it."))
    assert "in api/AGENTS.md" in failed(cli("export", "--checkout", root))
    assert files(root) == before


def test_nothing_is_written_if_a_link_leaves_the_folder(cli, root, home):
    ok(cli("import", "--checkout", root))
    (home / "out").mkdir()
    (home / "out/api").symlink_to(root / "docs")
    assert "leads outside" in failed(cli("export", "--checkout", home / "out"))
    assert "name its root" in failed(cli("export", "--checkout", root / "api"))
    assert [path.name for path in (home / "out").iterdir()] == ["api"]
    assert files(root) == FILES


def test_undoing_an_import_removes_no_section(cli, root):
    done = json.loads(ok(cli("import", "--checkout", root, "--json")))
    ok(cli("import", "--undo", done["importId"]))
    ok(cli("export", "--checkout", root))
    assert files(root) == FILES


def test_a_long_section_that_is_cut_elsewhere_after_an_edit_loses_and_repeats_nothing(cli, root):
    steps = [f"Step {number} is {'long ' * 100}." for number in range(12)]
    commit(root, {"api/AGENTS.md": "\n\n".join(["# Api", *steps])})
    ok(cli("import", "--checkout", root))
    ok(cli("memories", "update", memory("Step 0 "), "--content", steps[0]))
    ok(cli("export", "--checkout", root))
    ok(cli("import", "--checkout", root))
    assert [text for text, _ in active() if "Step" in text] == ["\n\n".join([steps[0], *steps[7:]])]


def test_a_secret_stays_in_the_file_when_its_line_is_edited(cli, root):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    commit(root, {"api/AGENTS.md": f"# Api\nSend {token} once.\n"})
    ok(cli("import", "--checkout", root))
    stored = Memory.objects.get(title="Api")
    assert token not in stored.content
    ok(cli("memories", "update", stored.pk, "--content", stored.content.replace("once", "twice")))
    assert round_trip(cli, root)["api/AGENTS.md"] == f"# Api\nSend {token} twice.\n"


def test_a_failed_write_takes_back_the_earlier_ones(cli, root, home, monkeypatch):
    real_replace_file = disk.replace_file

    def replace_file(path, data):
        if path.name == "go.md":
            raise Failure("The disk is full.")
        real_replace_file(path, data)

    ok(cli("import", "--checkout", root))
    monkeypatch.setattr(disk, "replace_file", replace_file)
    assert "disk is full" in failed(cli("export", "--checkout", home / "out"))
    assert not (home / "out").exists()


def test_paths_commands_and_expiry_read_back_the_same(cli, root, home):
    scoped = {
        ".cursor/rules/a.mdc": "globs: docs/**",
        ".kiro/steering/b.md": "inclusion: fileMatch\nfileMatchPattern: docs/**",
        "web/.claude/rules/c.md": "paths: /src/**, *.tsx",
        ".github/instructions/d.instructions.md": "applyTo: src/*.ts",
    }
    commit(root, {name: f"---\n{front}\n---\n# Rule\nIn {name}.\n" for name, front in scoped.items()})
    ok(cli("import", "--checkout", root))
    create = ["memories", "create", "--category=project", "--title=Push", "--content"]
    ok(cli(*create, "Ask first.", "--command=git push", '--command=echo "a,b"', "--expires=2091-03-14"))
    ok(cli(*create, "No drafts.", "--path=docs/**", "--path=*.md"))
    fields = ("content", "paths", "commands", "expires_at")
    before = sorted(Memory.objects.values_list(*fields))
    assert "without" not in cli("export", "--checkout", home / "empty/shop").stderr
    round_trip(cli, home / "empty/shop")
    ok(cli("import", "--checkout", home / "empty/shop", "--org"))
    assert sorted(Memory.objects.filter(scope__project=None).values_list(*fields)) == before


def test_an_exported_title_is_no_longer_an_edit(cli, root):
    commit(root, {"api/AGENTS.md": "# Api\n\nJSON only.\n\n## Links\n\nNone yet.\n"})
    ok(cli("import", "--checkout", root))
    ok(cli("memories", "update", memory("None yet"), "--title", "Sources"))
    ok(cli("export", "--checkout", root))
    assert "kept as" not in cli("import", "--checkout", root).stderr
    commit(root, {"api/AGENTS.md": files(root)["api/AGENTS.md"].replace("None yet", "The wiki")})
    ok(cli("import", "--checkout", root))
    assert Memory.objects.get(content="The wiki.").title == "Api › Sources"


def test_a_shared_section_is_written_to_each_repository_and_stays_shared(cli, root, home):
    git(home, "init", "web")
    commit(home / "web", {"CLAUDE.md": "# Web\n\nNo frames.\n\n## Review\n\nTwo people approve.\n"})
    for each in (root, home / "web"):
        ok(cli("import", "--checkout", each))
    before = files(home / "web")
    ok(cli("memories", "update", memory("Two people"), "--content", "Three people approve."))
    for each in (home / "web", root):
        ok(cli("export", "--checkout", each))
        ok(cli("import", "--checkout", each))
    assert files(home / "web") == {"CLAUDE.md": before["CLAUDE.md"].replace("Two", "Three")}
    assert files(root)["AGENTS.md"] == ROOT.replace("Two", "Three")
    origin = Memory.objects.get(title="Review").origin
    assert (origin["repository"][:5], origin["also_in"][:4]) == ("shop@", "web@")


def test_the_client_package_alone_can_export(cli, root, home):
    package = home / "package"
    zipfile.ZipFile(io.BytesIO(client_wheel.build())).extractall(package)
    for name in client_wheel.LIBRARIES:
        (package / name).symlink_to(find_spec(name).submodule_search_locations[0])
    ok(cli("import", "--checkout", root))
    (home / "empty").mkdir()
    login = {"CARRYOVER_URL": cli.keywords["url"], "CARRYOVER_API_KEY": cli.keywords["key"]}
    # With -S, Python finds no installed package, so only the standard library and `package` are left.
    client = [sys.executable, "-S", "-c", "from memory.client.main import main; main()"]
    command = [*client, "export", "--checkout", home / "empty"]
    done = subprocess.run(command, cwd=package, env=os.environ | login, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "*.go" in files(home / "empty")[".claude/rules/go.md"]
