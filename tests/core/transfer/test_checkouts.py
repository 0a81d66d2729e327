"""Scope and origin, and importing again."""

import pytest

from memory.common.origins import file_hash
from memory.common.refusals import Forbidden, Invalid, MemoryFull
from memory.core.files.knowledge import get_file
from memory.core.memories.editing import archive, edit_memory, move
from memory.core.snapshot.current import current_snapshot
from memory.core.transfer.importing.imports import Choice, ImportRequest, preview_import, run_import
from memory.core.undo import undo_import
from memory.formats.imports.sources import Upload, named
from memory.models import Memory
from tests.factories import add_memory

TEXT = "# Tests\nRun make test before you push.\n\n# Style\nIndent with four spaces.\n"


def request(files, **options):
    uploads = [Upload(name, text.encode()) for name, text in files.items()]
    return ImportRequest(uploads, **{"checkout": True} | options)


@pytest.fixture
def bring(member, scope):
    return lambda files, **options: run_import(member, scope, request(files, **options))


def active(*fields):
    rows = Memory.objects.filter(status="active").order_by("title", "content")
    return list(rows.values_list(*fields, flat=len(fields) == 1))


def titled(title):
    return Memory.objects.get(title=title)


def as_released(bring, files, monkeypatch, **options):
    """With no origin or paths."""
    with monkeypatch.context() as patch:
        patch.setattr("memory.formats.imports.sources.own_scope", lambda *_: None)
        bring(files, **options)
    Memory.objects.update(origin=None)


@pytest.mark.parametrize(
    ("name", "front", "paths", "description"),
    [
        ("api/AGENTS.md", "", ["api/**"], ""),
        ("app/[id]/CLAUDE.md", "", ["app/\\[id\\]/**"], ""),
        (".claude/CLAUDE.md", "", [], ""),
        ("docs/guide.md", "description: Guide", [], ""),
        (".claude/rules/a.md", "paths:\n  - \"*.go\" # code\n  - 'cmd/**'", ["*.go", "**/cmd/**"], ""),
        (".claude/rules/a.md", "paths:\n- a/**\n- b/**\nother: x", ["**/a/**", "**/b/**"], ""),
        ("a.mdc", "globs: *.ts, src/*.{js,jsx}", ["*.ts", "src/*.{js,jsx}"], ""),
        ("a.mdc", 'globs: ["app/[id]/*.ts", "*.css"]', ["app/[id]/*.ts", "*.css"], ""),
        ("a.mdc", "globs: *.rs\nalwaysApply: true", [], ""),
        (
            "a.mdc",
            "description: When billing changes\nglobs:\nalwaysApply: false",
            [],
            "When billing changes",
        ),
        ("digest.mdc", "description: \nglobs: \nalwaysApply: false", [], "digest"),
        ("a.instructions.md", 'applyTo: "**/*.py,**/*.pyi"', ["**/*.py", "**/*.pyi"], ""),
        ("a.instructions.md", "applyTo: '**'", [], ""),
        ("a.instructions.md", "applyTo: src/*.ts, /lib/*.ts", ["**/src/*.ts", "/lib/*.ts"], ""),
        (".junie/AGENTS.md", "", [], ""),
        (".github/AGENTS.md", "", [".github/**"], ""),
        (".claude/rules/a.md", "paths: src/api/**", ["src/api/**"], ""),
        (
            "web/.claude/rules/a.md",
            "paths: src/*.ts, *.css, ./a",
            ["web/src/*.ts", "web/**/*.css", "web/a"],
            "",
        ),
        ("web/.claude/rules/a.md", "paths: '!*.css'", ["web/**", "!web/**/*.css"], ""),
        ("web/.cursor/rules/a.mdc", "globs: **, web/a/*", ["web/**", "web/a/*"], ""),
        (".kiro/steering/a.md", "inclusion: fileMatch\nfileMatchPattern: 'api/**'", ["api/**"], ""),
        (".kiro/steering/a.md", "inclusion: manual", [], "a"),
        (
            "a.mdc",
            f"globs: {','.join('abcdefghijklmnopqrstu')}",
            ["{" + ",".join("abcdefghijklmnopqrstu") + "}"],
            "",
        ),
    ],
)
def test_every_memory_of_a_file_gets_its_scope(bring, name, front, paths, description):
    bring({name: f"---\n{front}\n---\n{TEXT}" if front else TEXT})
    assert active("paths", "origin__description", "origin__file") == [(paths, description, name)] * 2


@pytest.mark.parametrize(
    ("opening", "cause"),
    [
        ("---\nglobs: ../x\n---", "Paths must start at the checkout's root"),
        ("---\nglobs: x/**", "its “globs” cannot be read"),
        ("# Rule\n---\npaths: x/**\n---", "its “paths” cannot be read"),
    ],
)
def test_a_file_whose_scope_cannot_be_kept_is_refused(bring, opening, cause):
    with pytest.raises(Invalid, match=f"a.mdc: {cause}"):
        bring({"a.mdc": f"{opening}\n{TEXT}"})
    assert active("title") == []


def test_a_comment_may_stand_above_the_front_matter(bring):
    bring({"a.mdc": f"<!--\nglobs: old/**\n-->\n\n---\nglobs: new/**\n---\n{TEXT}"})
    assert active("title", "paths") == [("Style", ["new/**"]), ("Tests", ["new/**"])]


@pytest.mark.parametrize(
    ("link", "written", "target", "front", "paths"),
    [
        ("AGENTS.md", ".agents/AGENTS.md", ".agents/AGENTS.md", "", []),
        ("AGENTS.md", "docs/AGENTS.md", "docs/AGENTS.md", "", []),
        ("web/.claude/rules/a.md", "../../../a.md", "a.md", "---\npaths: src/*.ts\n---\n", ["web/src/*.ts"]),
    ],
)
def test_a_linked_file_applies_where_its_link_does(bring, link, written, target, front, paths):
    assert bring({link: written, target: front + TEXT}).warnings == []
    assert active("paths") == [paths] * 2


@pytest.mark.parametrize("split", ["section", "bullet"])
def test_a_tag_alone_is_no_memory(bring, split):
    text = '<rules id="a">\n\n# One\n<Never push to main>\n# Two\n<https://example.com>\n# End\n</rules>'
    bring({"AGENTS.md": text}, split=split)
    assert active("title") == ["One", "Two"]


def test_a_file_that_is_pulled_in_takes_the_scope_of_those_that_name_it(bring):
    result = bring(
        {
            "CLAUDE.md": "# Root\nSee @api/AGENTS.md, @docs/all.md and @docs/lost.md.",
            "api/AGENTS.md": "# Api\nJSON.\n@../docs/ship.md\n@../docs/all.md",
            "web/CLAUDE.md": "../docs/ship.md",
            "docs/ship.md": "# Ship\nBy courier.\n@deep.md",
            "docs/deep.md": "# Deep\nRound. @ship.md",
            "docs/all.md": "# All\nBe kind.",
        }
    )
    both = ["api/**", "web/**"]
    assert dict(active("title", "paths")) == {
        "Root": [],
        "All": [],
        "Api": ["api/**"],
        "Ship": both,
        "Deep": both,
    }
    assert "CLAUDE.md names what is not in this import: docs/lost.md." in result.warnings


def test_records_carry_paths(bring):
    bring(
        {
            "a.csv": 'title,content,paths\nA,a,"x/**\ny/**"',
            "b.json": '[{"title":"B","body":"b","paths":["z"]}]',
        }
    )
    assert active("paths") == [["x/**", "y/**"], ["z"]]


@pytest.mark.parametrize("names", ["../AGENTS.md", "/AGENTS.md", "C:\\AGENTS.md", "a.md\nb.md"])
def test_names_must_fit_the_files_and_stay_in_the_checkout(names):
    with pytest.raises(Invalid, match="Names must"):
        named([Upload("a.md", b"")], names)


def test_a_changed_section_is_updated_and_undo_takes_that_back(bring, member, scope):
    bring({"AGENTS.md": TEXT})
    before = active("id", "content", "origin")
    changed = TEXT.replace("Indent with four spaces.", "Tabs.")
    assert len(preview_import(member, scope, request({"AGENTS.md": changed})).updated) == 1
    assert active("id", "content", "origin") == before
    current_snapshot([scope])
    result = bring({"AGENTS.md": changed})
    assert (len(result.created), len(result.updated), result.duplicates) == (0, 1, 1)
    assert {entry.origin.file_hash for entry in current_snapshot([scope]).own.values()} == {
        file_hash(changed.encode())
    }
    assert bring({"AGENTS.md": changed}).batch is None
    undo_import(member, scope, str(result.batch))
    assert active("id", "content", "origin") == before
    assert bring({"AGENTS.md": changed}).updated == [titled("Style")]


@pytest.mark.parametrize("again", [TEXT, TEXT.replace("push", "merge")])
def test_an_edit_or_archiving_is_never_undone_even_by_a_copy_of_the_file(bring, member, again):
    bring({"AGENTS.md": TEXT, "GEMINI.md": TEXT})
    edit_memory(member, titled("Tests"), title="Checks", content="CI does it.")
    archive(member, [titled("Style")])
    bring({"AGENTS.md": again, "GEMINI.md": TEXT})
    assert active("title", "content") == [("Checks", "CI does it.")]


def test_a_lowered_importance_stays_while_the_text_follows(bring, member):
    bring({"AGENTS.md": TEXT}, importance="high")
    edit_memory(member, titled("Style"), importance="low")
    bring({"AGENTS.md": TEXT.replace("four", "two")}, importance="high")
    assert active("content", "importance")[0] == ("Indent with two spaces.", "low")


def test_a_section_in_the_instructions_or_the_organization_is_a_repeat(bring, admin, scope, org_scope):
    bring({"AGENTS.md": TEXT}, choices={0: Choice("rules.md")})
    move(admin, [titled("Style")], org_scope)
    assert bring({"AGENTS.md": TEXT}, importance="high").duplicates == 2
    assert active("title", "importance") == [("Style", "medium")]
    assert get_file(admin, scope, "rules.md").content.count("make test") == 1


def test_a_renamed_heading_or_folder_keeps_its_memory_and_what_is_gone_is_archived(bring):
    bring({"api/AGENTS.md": TEXT, "CLAUDE.md": "# Old\nFax it."})
    ids = set(active("id"))
    result = bring({"server/AGENTS.md": TEXT.replace("# Style", "# Layout")})
    assert set(active("id")) == ids - {titled("Old").pk}
    assert dict(active("title", "paths")) == {"Layout": ["server/**"], "Tests": ["server/**"]}
    assert result.gone == result.archived == [titled("Old")]


def test_a_new_bullet_is_not_taken_for_an_archived_one(bring, member):
    bring({"AGENTS.md": "# Git\n- Sign commits\n- Never rebase"}, split="bullet")
    archive(member, [titled("Git: Never rebase")])
    bring({"AGENTS.md": "# Git\n- Sign commits\n- Squash first"}, split="bullet")
    assert active("content") == ["- Sign commits", "- Squash first"]


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("note.md", "Deploys are on Monday.", "The office has a dog."),
        ("a.json", '{"type":"habit","content":"Uses tabs"}', '{"type":"habit","content":"Uses vim"}'),
        ("a.md", "# Tests\nmake\n# A\na\n# B\nb", "# Tests\nnpm\n# C\nc\n# D\nd"),
    ],
)
def test_another_file_of_the_same_name_replaces_nothing(bring, name, first, second):
    bring({name: first}, checkout=False)
    result = bring({name: second}, checkout=False)
    assert (result.updated, result.gone, result.duplicates) == ([], [], 0)


@pytest.mark.parametrize("split", ["section", "bullet"])
def test_a_memory_with_no_origin_is_recognized_by_its_text(bring, member, scope, monkeypatch, split):
    files = {
        "CLAUDE.md": "# Claude\n@AGENTS.md\n# Plan\nPlan first.\n\n---\n",
        "api/AGENTS.md": f"{TEXT}# Git\n- Sign commits\n- Never rebase\n- Squash first\n- Push once",
        "a.mdc": "---\nglobs: *.rs\n---\n# Rust\nUse clippy.\n<!--\n# Old\nUse make.\n-->",
    }
    as_released(bring, files, monkeypatch, split=split)
    edit_memory(member, titled("Tests"), content="CI does it.")
    archive(member, [titled("Style")])
    before = active("id", "content", "paths", "origin")
    result = bring(files)
    assert result.created == []
    assert [row for row in active("title", "content", "paths") if not row[0].startswith("Git")] == [
        ("Plan", "Plan first.", []),
        ("Rust", "Use clippy.", ["*.rs"]),
        ("Tests", "CI does it.", ["api/**"]),
    ]
    assert bring(files).batch is None
    undo_import(member, scope, str(result.batch))
    assert active("id", "content", "paths", "origin") == before
    assert titled("Style").archive_reason == "person"


def test_a_reworded_section_adopts_an_imported_memory_but_not_a_persons(bring, member, scope, monkeypatch):
    as_released(bring, {"AGENTS.md": TEXT.partition("# Style")[0]}, monkeypatch)
    add_memory(member, scope, title="Style", content="Indent with eight spaces.")
    result = bring({"AGENTS.md": TEXT.replace("push", "merge")})
    assert ([m.title for m in result.updated], [m.title for m in result.created]) == (["Tests"], ["Style"])


def test_only_an_admin_raises_the_limit_and_undo_lowers_it(bring, admin, scope):
    files = {"AGENTS.md": "".join(f"# Rule {n}\nText {n}\n" for n in range(101))}
    with pytest.raises(MemoryFull):
        bring(files)
    with pytest.raises(Forbidden):
        bring(files, raise_limit=True)
    preview_import(admin, scope, request(files, raise_limit=True))
    assert scope.max_memories == 100
    result = run_import(admin, scope, request(files, raise_limit=True))
    assert (scope.max_memories, len(active("id"))) == (200, 101)
    undo_import(admin, scope, str(result.batch))
    scope.refresh_from_db()
    assert (scope.max_memories, active("id")) == (100, [])
