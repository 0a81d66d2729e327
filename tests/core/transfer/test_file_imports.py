from unittest import mock

import pytest

from memory.common.limits import UPLOAD_BYTES
from memory.common.refusals import Invalid, MemoryFull, NotFound, TooLarge
from memory.core import settings
from memory.core.files import knowledge
from memory.core.memories import editing, notes, reading
from memory.core.memories.slots import Repeats
from memory.core.transfer.importing.imports import Choice, ImportRequest, Upload, preview_import, run_import
from memory.core.undo import undo_import
from memory.formats.decoding import decode
from memory.models import Event, Memory
from tests.factories import add_many, add_memory, fake_token, make_key_actor

AGENTS = Upload("AGENTS.md", b"## Build\nRun make.\n## Style\nUse tabs.\n## Product\nWe sell bikes.\n")


def titles(actor, scope):
    return [memory.title for memory in reading.list_memories(actor, scope)]


def test_a_preview_stores_nothing_and_a_repeat_adds_nothing(member, scope):
    assert len(preview_import(member, scope, ImportRequest([AGENTS])).created) == 3
    assert not Event.objects.exists()
    run_import(member, scope, ImportRequest([AGENTS, AGENTS]))
    again = run_import(member, scope, ImportRequest([AGENTS]))
    assert (again.created, again.duplicates, again.batch) == ([], 3, None)
    assert titles(member, scope) == ["Build", "Style", "Product"]


def test_sections_can_be_left_out_or_sent_to_a_file(member, scope):
    knowledge.write_file(member, scope, "rules.md", content="Be brief.")
    request = ImportRequest([AGENTS], choices={1: Choice("rules.md"), 2: Choice("skip")})
    batch = run_import(member, scope, request).batch
    run_import(member, scope, request)
    assert titles(member, scope) == ["Build"]
    assert knowledge.get_file(member, scope, "rules.md").content == "Be brief.\n\n## Style\n\nUse tabs."

    undo_import(member, scope, str(batch))
    assert (titles(member, scope), knowledge.get_file(member, scope, "rules.md").content) == ([], "Be brief.")


def test_an_import_never_prunes_and_gives_both_numbers(member, scope):
    add_many(member, scope, 98, "low")
    with pytest.raises(MemoryFull, match="needs 3 slots, and 2 are free"):
        run_import(member, scope, ImportRequest([AGENTS], importance="high"))
    assert Memory.objects.count() == 98


def test_an_import_is_all_or_nothing(member, scope):
    knowledge.write_file(member, scope, "rules.md", content="r" * 7_995)
    with pytest.raises(Invalid, match="limit is 8,000"):
        run_import(member, scope, ImportRequest([AGENTS], choices={2: Choice("rules.md")}))
    assert not Memory.objects.exists()


def test_undo_spares_what_was_edited_since(member, scope):
    done = run_import(member, scope, ImportRequest([AGENTS]))
    edit = editing.edit_memory(member, done.created[1], content="Use spaces.")
    assert undo_import(member, scope, str(done.batch)).spared == titles(member, scope) == ["Style"]
    with pytest.raises(NotFound):
        undo_import(member, scope, str(edit.batch))


def test_a_secret_is_redacted_and_the_rest_goes_through(member, scope):
    done = run_import(member, scope, ImportRequest([Upload("a.md", f"# CI\nUse {fake_token()}".encode())]))
    assert done.created[0].content == "Use [redacted]"
    assert "line 2" in done.warnings[0]


def test_undo_names_neither_a_held_note_nor_the_trash_to_a_key(admin, agent, scope):
    settings.configure(admin, scope, hold_learned=True)
    note = notes.remember(agent, scope, title="Held", content="Run make.").memory
    repeated = add_memory(admin, scope, title="Style", content="Use tabs.", importance="low")
    key = make_key_actor(admin)
    done = run_import(key, scope, ImportRequest([AGENTS]))
    editing.delete(admin, [repeated, done.created[0]])
    editing.restore(admin, [note])
    assert undo_import(key, scope, str(done.batch)).spared == []
    assert sorted(undo_import(admin, scope, str(done.batch)).spared) == ["Held", "Style"]


def test_archived_rows_take_no_slot_repeat_nothing_and_are_undone(member, scope):
    add_many(member, scope, scope.max_memories)
    request = ImportRequest([Upload("a.csv", b"title,content,status\nOld,Gone,archived\nold,Gone,archived")])
    done = run_import(member, scope, request)
    assert (done.needed_slots, done.duplicates) == (0, 1)
    assert Memory.objects.get(title="Old").status == "archived"
    assert run_import(member, scope, request).batch is None
    undo_import(member, scope, str(done.batch))
    assert Memory.objects.get(title="Old").status == "trashed"


def test_an_archived_row_leaves_its_active_twin_alone(member, scope):
    add_memory(member, scope, title="A", content="B", importance="low")
    table = Upload("a.csv", b"title,content,status,importance\nA,B,archived,high")
    assert run_import(member, scope, ImportRequest([table])).duplicates == 1
    assert list(Memory.objects.values_list("status", "importance")) == [("active", "low")]


def test_rows_with_one_content_are_not_compared_in_pairs(scope):
    class Key(str):
        comparisons = 0
        __hash__ = str.__hash__

        def __eq__(self, other):
            Key.comparisons += 1
            return super().__eq__(other)

    rows = [Memory(source="manual", content_key="same", repeat_key=Key(n)) for n in range(200)]
    twins = Repeats(scope, rows)
    for row in rows:
        assert twins.repeated_by(row) is None
        twins.add(row)
    assert twins.repeated_by(rows[7]) is rows[7]
    assert Key.comparisons <= len(rows)


def test_an_oversized_file_is_refused(member, scope):
    with pytest.raises(TooLarge, match="20 MiB"):
        run_import(member, scope, ImportRequest([Upload("a.md", b"a" * (UPLOAD_BYTES + 1))]))


def test_a_file_is_decoded_once_however_often_it_is_read(member, scope):
    add_memory(member, scope)
    with mock.patch("memory.formats.imports.sources.decode", wraps=decode) as decoding:
        done = run_import(member, scope, ImportRequest([Upload("a.md", "# Café\nTea".encode())]))
    assert decoding.call_count == 1
    assert [memory.title for memory in done.created] == ["Café"]
