"""Each import of a checkout makes its memories equal to the files."""

import random
from datetime import timedelta

import pytest
from django.utils import timezone

from memory.common.refusals import Invalid
from memory.core.memories import expiry
from memory.core.memories.editing import archive, delete, edit_memory, restore
from memory.core.memories.erasing import erase
from memory.core.review.queue import _overdue
from memory.core.transfer.export.exporting import export
from memory.core.transfer.importing.imports import ImportRequest, preview_import, run_import
from memory.core.transfer.importing.mirroring import Position
from memory.core.undo import undo, undo_import
from memory.formats.imports.sources import Upload
from memory.models import Flag, Memory, Mirror
from tests.core.transfer.test_checkouts import active, request, titled
from tests.factories import add_memory


def sections(*numbers):
    return {"AGENTS.md": "".join(f"# Rule {n}\nText{n} word{n}.\n" for n in numbers)}


@pytest.fixture
def bring(member, scope):
    return lambda files, **options: run_import(
        member, scope, request(files, **{"repository": "shop"} | options)
    )


def test_a_removed_section_is_archived_or_reviewed_and_undo_takes_both_back(bring, member, scope):
    bring(sections(1, 2, 3))
    edit_memory(member, titled("Rule 2"), content="Ours.")
    before = active("id", "origin")
    result = bring(sections(1))
    assert (active("title"), titled("Rule 3").archive_reason) == (["Rule 1", "Rule 2"], "removed")
    assert bring(sections(1)).batch is None
    assert Flag.objects.get().memory == titled("Rule 2")
    undo_import(member, scope, str(result.batch))
    assert (active("id", "origin"), Flag.objects.count()) == (before, 0)


def test_a_section_that_returns_gets_its_memory_back(bring, member):
    bring(sections(1, 2))
    edit_memory(member, titled("Rule 2"), importance="high")
    bring(sections(1))
    bring(sections(1, 2))
    assert active("importance") == ["medium", "high"]
    bring({})
    assert active("title") == []


def test_a_removed_memory_that_a_person_restores_stays(bring, member):
    bring(sections(1, 2))
    bring(sections(1))
    restore(member, [titled("Rule 2")])
    assert bring(sections(1)).batch is None
    assert active("title") == ["Rule 1", "Rule 2"]


@pytest.mark.parametrize(("total", "gone", "refused"), [(6, 5, False), (17, 6, True), (18, 6, False)])
def test_removing_much_needs_prune(bring, member, scope, total, gone, refused):
    bring(sections(*range(total)))
    files = sections(*range(gone, total))
    assert bool(preview_import(member, scope, request(files, repository="shop")).obstacle) == refused
    if refused:
        with pytest.raises(Invalid, match=r"--prune.*--move"):
            bring(files)
        assert len(active("id")) == total
    bring(files, prune=refused)
    assert len(active("id")) == total - gone


def test_moved_memories_no_longer_follow_git_until_that_is_undone(bring, member, scope):
    bring(sections(*range(9)))
    result = bring(sections(0), move=True)
    assert result.moved == 9
    assert bring(sections(0, 20)).created
    bring({"AGENTS.md": "# Rule 0\nAnother."})
    assert active("content") == [f"Text{n} word{n}." for n in range(9)]


def test_undoing_a_move_tracks_memories_of_an_earlier_release_again(bring, member, scope):
    bring(sections(1, 2))
    for memory in Memory.objects.all():
        memory.origin = {k: v for k, v in memory.origin.items() if k not in ("moved", "newer_key", "also_in")}
        memory.save()
    undo_import(member, scope, str(bring(sections(1, 2), move=True).batch))
    bring(sections(1))
    assert active("title") == ["Rule 1"]


@pytest.mark.parametrize("is_edited", [False, True])
@pytest.mark.parametrize("remove", [archive, delete, erase])
def test_what_a_person_removed_stays_out_until_its_section_changes(bring, admin, remove, is_edited):
    files = sections(1, 2)
    bring(files)
    if is_edited:
        edit_memory(admin, titled("Rule 2"), content="Ours.")
        bring(files := {"AGENTS.md": files["AGENTS.md"] + "More."})
    remove(admin, [titled("Rule 2")])
    Memory.objects.filter(status="trashed").delete()
    bring(files)
    assert active("title") == ["Rule 1"]
    bring({"AGENTS.md": files["AGENTS.md"] + "Changed."})
    assert active("title") == ["Rule 1", "Rule 2"]


def test_an_undone_import_or_deletion_keeps_nothing_out(bring, member, scope):
    result = bring(sections(1))
    undo(member, str(delete(member, [titled("Rule 1")]).batch))
    undo_import(member, scope, str(result.batch))
    assert len(bring(sections(1)).created) == 1


def test_a_section_of_two_repositories_stays_while_either_has_it(bring):
    bring(sections(1, 2), repository="api")
    bring(sections(1, 3), repository="web")
    assert titled("Rule 1").origin["also_in"] == "web"
    bring({"AGENTS.md": "# Rule 1\nOnly for the API."}, repository="api")
    assert active("content", "origin__repository") == [
        ("Only for the API.", "api"),
        ("Text1 word1.", "web"),
        ("Text3 word3.", "web"),
    ]
    bring(sections(4), repository="")
    assert len(active("id")) == 4


def test_only_tracked_memories_never_turn_stale(bring, member, scope):
    bring(sections(1))
    bring(sections(2), repository="web", move=True)
    add_memory(member, scope, title="Typed")
    Memory.objects.update(updated_at=timezone.now() - timedelta(days=1000))
    assert sorted(_overdue(scope).values_list("title", flat=True)) == ["Rule 2", "Typed"]


def test_the_json_export_keeps_all_of_it(bring, admin, scope):
    main = Position("main", history="a" * 12, committed_at=100)
    bring(sections(1, 2, 3, 4), position=main)
    delete(admin, [titled("Rule 2")])
    bring(sections(1, 2, 3), position=main)
    with export(admin, scope).file as file:
        data = file.read()
    Memory.objects.all().delete()
    Mirror.objects.all().delete()
    run_import(admin, scope, ImportRequest([Upload("shop.json", data)]))
    for position, cause in ((Position("pip"), "on pip"), (Position("main", "", "b" * 12, 99), "behind")):
        with pytest.raises(Invalid, match=cause):
            bring(sections(1), position=position)
    assert not bring(sections(1, 2, 4), position=main).created
    assert active("title") == ["Rule 1", "Rule 4"]


@pytest.mark.parametrize("has_expired", [False, True])
def test_a_row_that_drops_its_expiry_loses_it_but_a_persons_expiry_stays(bring, member, scope, has_expired):
    table = "title,content,expires\nA,Alpha,{}\nB,Beta,\n"
    bring({"a.csv": table.format("2090-01-01")}, checkout=False)
    edit_memory(member, titled("B"), expires_at="2091-01-01")
    if has_expired:
        bring({"a.csv": table.format("2001-01-01")}, checkout=False)
        expiry.archive_expired(scope)
        assert active("title") == ["B"]
    bring({"a.csv": table.format("")}, checkout=False)
    assert [(title, bool(at)) for title, at in active("title", "expires_at")] == [("A", False), ("B", True)]


def made_up_history(seed):
    """Few names and words, so that sections are often copied, swapped, moved and brought back."""
    chance, files = random.Random(seed), {}
    names = ["AGENTS.md", "CLAUDE.md", "api/AGENTS.md", "web/AGENTS.md"]
    headings = ["Build", "build", "Tests", "Style", "Deploy"]
    texts = ["Run make.", "Run  make.", "Run make twice.", "Use tabs.", "Never use pip.", "Always use pip."]
    for _ in range(15):
        for _ in range(chance.randint(1, 4)):
            own = files.setdefault(name := chance.choice(names), [])
            step = chance.choice(["add", "add", "reword", "rename", "remove", "move"]) if own else "add"
            at = chance.randrange(len(own) or 1)
            if step == "add":
                own.insert(at, (chance.choice(headings), chance.choice(texts)))
            elif step == "reword":
                own[at] = (own[at][0], chance.choice(texts))
            elif step == "rename":
                own[at] = (chance.choice(headings), own[at][1])
            elif step == "remove":
                del own[at]
            else:
                files[chance.choice(names)] = files.pop(name)
        yield {name: "".join(f"# {h}\n{t}\n" for h, t in own) for name, own in sorted(files.items()) if own}


@pytest.mark.parametrize("seed", range(6))
def test_after_each_commit_the_memories_equal_those_of_a_fresh_import(
    bring, member, scope, org_scope, admin, seed
):
    for files in filter(None, made_up_history(seed)):
        before = sorted(active("repeat_key"))
        if batch := bring(files, prune=True).batch:
            undo_import(member, scope, str(batch))
            assert sorted(active("repeat_key")) == before
            bring(files, prune=True)
        fresh = preview_import(admin, org_scope, request(files)).created
        assert sorted(active("repeat_key")) == sorted(memory.repeat_key for memory in fresh)
        assert bring(files).batch is None
