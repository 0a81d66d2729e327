import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.common.expiry import clean_expiry, written
from memory.common.refusals import Invalid
from memory.core import retention
from memory.core.access import project_scope, with_inherited
from memory.core.memories import editing, history, notes, slots
from memory.core.snapshot.current import current_snapshot
from memory.core.undo import undo
from memory.models import Event, Memory
from memory.web.feedback import what_was_undone
from memory.wire.memories import remembered
from tests.admin.helpers import stored
from tests.clock import DAY, END, LATER_DAY, move_clock
from tests.factories import add_memory, new_scope

FREEZE = {"category": "infra", "title": "Freeze", "content": "Nobody deploys during the audit."}


def test_housekeeping_archives_each_in_its_turn_wherever_it_has_moved(admin, scope, monkeypatch):
    first, second = (add_memory(admin, scope, expires_at=day) for day in (DAY, LATER_DAY))
    editing.move(admin, [first, second], new_scope(admin))
    for moment, reasons in [(END, ["expired", ""]), (clean_expiry(LATER_DAY), ["expired", "expired"])]:
        move_clock(monkeypatch, moment)
        retention.sweep()
        assert [stored(memory).archive_reason for memory in (first, second)] == reasons


def test_it_frees_its_slot_apart_from_the_next_write(admin, scope, monkeypatch):
    scope.max_memories = 1
    scope.save()
    freeze = add_memory(admin, scope, importance="high", expires_at=DAY)
    move_clock(monkeypatch)
    again = editing.create_memory(admin, scope, **FREEZE)
    assert again.pruned == []
    undo(admin, str(again.batch))
    assert stored(freeze).archive_reason == "expired"
    with pytest.raises(Invalid, match="no Undo"):
        undo(admin, str(Event.objects.get(action="lapse").batch))


def test_reads_take_no_more_queries_before_or_after(admin, scope, monkeypatch):
    def queries():
        for _ in range(2):
            with CaptureQueriesContext(connection) as made:
                current_snapshot(with_inherited(admin, project_scope(admin, "shop")))
        return len(made)

    usual = queries()
    add_memory(admin, scope, expires_at=DAY)
    assert queries() == usual
    move_clock(monkeypatch)
    assert queries() == usual


def test_undo_never_brings_back_what_has_expired(admin, scope, monkeypatch):
    deleted, extended, restored = (add_memory(admin, scope, expires_at=DAY) for _ in range(3))
    batches = [
        editing.delete(admin, [deleted]).batch,
        editing.edit_memory(admin, extended, expires_at="").batch,
    ]
    move_clock(monkeypatch)
    for batch in batches:
        assert "came back archived, having expired" in what_was_undone(undo(admin, str(batch)))
    undo(admin, str(editing.restore(admin, [restored]).batch))
    assert set(Memory.objects.values_list("archive_reason", "expires_at")) == {("expired", END)}


def test_an_earlier_version_brings_its_expiry_unless_that_has_passed(admin, scope, monkeypatch):
    memory = add_memory(admin, scope)
    editing.edit_memory(admin, memory, title="Other", expires_at=DAY)
    assert history.restore_version(admin, memory, 1, current=2).memory.expires_at is None
    move_clock(monkeypatch)
    outcome = history.restore_version(admin, memory, 2, current=3)
    assert (outcome.memory.title, outcome.memory.expires_at) == ("Other", None)
    assert "has passed" in outcome.remarks[0]


@pytest.mark.parametrize(
    ("had", "asked", "then", "said"),
    [
        (DAY, LATER_DAY, LATER_DAY, "moved from"),
        (LATER_DAY, DAY, LATER_DAY, "keeps its expiry"),
        (DAY, None, DAY, "keeps its expiry"),
        (None, DAY, "never", "has no expiry"),
    ],
    ids=["later", "earlier", "none given", "none stored"],
)
def test_a_repeat_can_only_put_off_the_expiry(admin, agent, scope, had, asked, then, said):
    for expiry in (had, asked):
        outcomes = [
            editing.create_memory(admin, scope, **FREEZE, expires_at=expiry),
            notes.remember(agent, scope, content="Use the mirror.", expires_at=expiry),
        ]
    for outcome in outcomes:
        assert (outcome.duplicate, written(stored(outcome.memory).expires_at)) == (True, then)
        assert said in outcome.warnings[0]


def test_a_note_does_not_extend_what_a_person_wrote(admin, agent, scope):
    memory = add_memory(admin, scope, **FREEZE, expires_at=DAY)
    notes.remember(agent, scope, content=FREEZE["content"], expires_at=LATER_DAY)
    assert stored(memory).expires_at == END


def test_expired_notes_can_be_learned_again_and_do_not_pile_up(agent, scope, monkeypatch):
    monkeypatch.setattr(slots, "TRIMMED_NOTES_PER_KEY", 2)
    for number in range(4):
        notes.remember(agent, scope, content=f"Mirror {number} is down.", expires_at=DAY)
    move_clock(monkeypatch)
    assert not notes.remember(agent, scope, content="Mirror 3 is down.").duplicate
    assert Memory.objects.filter(archive_reason="expired").count() == 2


def test_the_reply_to_a_repeated_note_speaks_of_its_expiry_once(agent, scope):
    notes.remember(agent, scope, content="Frozen", expires_at=DAY)
    reply = remembered(notes.remember(agent, scope, content="Frozen", expires_at=LATER_DAY))
    assert " ".join([reply.message, *reply.warnings]).count(LATER_DAY) == 1
