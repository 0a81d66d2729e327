"""The titles of imported sections say which part of the project they are about."""

import pytest

from memory.core.memories.editing import archive, edit_memory, move
from memory.core.snapshot.cache import forget_all
from memory.core.transfer.importing.imports import run_import
from memory.models import Memory, Pair
from tests.core.transfer.test_checkouts import active, request, titled


@pytest.mark.parametrize(
    ("name", "text", "titles"),
    [
        ("run/AGENTS.md", "# Runner\nIt runs.\n## Links\nNone.", ["Runner", "Runner › Links"]),
        ("run/AGENTS.md", "# Runner\n## Links\nNone.\n## Tips\nFew.", ["Runner › Links", "Runner › Tips"]),
        ("run/CLAUDE.md", "# CLAUDE.md\n## Links\nNone.", ["run › Links"]),
        ("CLAUDE.md", "# CLAUDE.md\nWe sell tea.\n## Links\nNone.", ["Links", "We sell tea"]),
        ("CLAUDE.md", "# CLAUDE.md\n## Links\nNone.", ["Links"]),
        ("a/b/AGENTS.md", "Be brief.\n## Links\nNone.", ["Be brief", "a/b › Links"]),
        (".claude/rules/go-style.md", "## Links\nNone.", ["go-style › Links"]),
        ("AGENTS.md", "# Shop\nIt sells.\n## Links\nNone.", ["Links", "Shop"]),
    ],
)
def test_a_title_names_its_files_subject(member, scope, name, text, titles):
    run_import(member, scope, request({name: text}))
    assert sorted(active("title")) == titles


def test_memories_with_the_earlier_titles_are_updated_and_not_added_again(
    admin, scope, org_scope, monkeypatch
):
    text = "# Runner\nIt runs.\n## A\nOne.\n## B\nTwo.\n## C\nThree.\n## D\nFour."
    files = {".claude/rules/run.md": f"---\npaths: run/**, **/*.go\n---\n{text}"}
    with monkeypatch.context() as patch:
        patch.setattr("memory.formats.imports.reading.subject_of", lambda name: "")
        patch.setattr("memory.formats.imports.scoping._from_root", lambda name, key, pattern: pattern)
        run_import(admin, scope, request(files))
    # An upgrade restarts the server.
    forget_all()
    edit_memory(admin, titled("B"), content="Twice.")
    archive(admin, [titled("C")])
    move(admin, [titled("D")], org_scope)
    for updated in (2, 0):
        result = run_import(admin, scope, request(files))
        assert (result.created, len(result.updated), result.warnings) == ([], updated, [])
    assert sorted(active("title")) == ["B", "D", "Runner", "Runner › A"]
    assert Memory.objects.count() == 5


def test_equal_words_about_different_subjects_are_no_duplicates(member, scope):
    files = {
        f".claude/rules/{name}.md": f"# {name}\nApplies to all Go files." for name in ("Style", "Security")
    }
    run_import(member, scope, request(files))
    assert len(active("title")) == 2
    assert not Pair.objects.exists()
