import pytest

from memory.common import limits
from memory.common.refusals import NotFound
from memory.core import settings
from memory.core.briefing.plan import render
from memory.core.files import knowledge
from memory.core.memories import editing, erasing, notes
from memory.core.review.decisions import decide
from memory.core.review.flags import flag_memory
from memory.core.review.items import Verdict
from memory.core.review.queue import review_queue
from memory.core.runs.receipts import get_receipt, list_receipts, serve_briefing
from memory.core.runs.replay import replay
from memory.models import LastSent, Memory
from tests.factories import add_many, add_memory, fake_token, make_key_actor


def replayed(actor, scope, briefing):
    return render(replay(actor, get_receipt(actor, scope, str(briefing.receipt_id))))


@pytest.mark.parametrize("budget", [200, 900, 16_000])
def test_a_receipt_gives_the_bytes_that_were_sent_whatever_changed_since(
    admin, agent, scope, org_scope, budget
):
    knowledge.write_file(admin, scope, "rules.md", content="A rule.\n\n" * 200)
    held = [add_memory(admin, org_scope, importance="high"), *add_many(admin, scope, 30)]
    note = notes.remember(agent, scope, content="A note").memory
    briefing = serve_briefing(agent, scope, budget=budget)

    knowledge.write_file(admin, scope, "rules.md", content="Another rule.")
    editing.edit_memory(admin, held[0], title="Changed", content="Changed", importance="low")
    editing.archive(admin, held[1:5])
    notes.approve(admin, [note], "high")
    assert replayed(agent, scope, briefing) == briefing.text


def test_trashed_and_held_text_is_withheld_from_keys_and_erased_text_from_all(admin, agent, scope):
    trashed, erased = (add_memory(admin, scope, content=word) for word in ("Trashed", "Erased"))
    notes.remember(agent, scope, content="Unchecked")
    briefing = serve_briefing(agent, scope)
    editing.delete(admin, [trashed])
    erasing.erase(admin, [erased])
    settings.configure(admin, scope, hold_learned=True)

    def seen_by(actor):
        return [
            word for word in ("Trashed", "Erased", "Unchecked") if word in replayed(actor, scope, briefing)
        ]

    assert (seen_by(admin), seen_by(agent)) == (["Trashed", "Unchecked"], [])
    assert replayed(agent, scope, briefing).count("[withheld]") == 2
    assert serve_briefing(agent, scope).withheld == 1


def test_only_a_keys_own_run_leaves_a_receipt_with_secrets_redacted(member, outsider, agent, scope):
    serve_briefing(member, scope)
    serve_briefing(agent, scope, stable=True)
    briefing = serve_briefing(agent, scope, run="r1", task=f"Try {fake_token()}")
    [receipt] = list_receipts(member, scope)
    assert (receipt.run, receipt.task, len(briefing.warnings)) == ("r1", "Try [redacted]", 1)
    assert not list_receipts(member, scope, run="r2")
    with pytest.raises(NotFound):
        replay(outsider, receipt)


def test_each_key_keeps_its_newest_receipts(admin, agent, scope, monkeypatch):
    monkeypatch.setattr(limits, "RUNS_PER_KEY", 2)
    serve_briefing(make_key_actor(admin), scope, run="other")
    for run in "abc":
        serve_briefing(agent, scope, run=run)
    assert [receipt.run for receipt in list_receipts(admin, scope)] == ["c", "b", "other"]


def test_serving_notes_the_time_and_leaves_the_memory_as_it_was(admin, agent, scope):
    memory = add_memory(admin, scope)
    before = Memory.objects.values().get()
    serve_briefing(agent, scope)
    assert LastSent.objects.get().memory == memory
    assert Memory.objects.values().get() == before


def test_a_deleted_file_is_withheld_from_keys_and_an_erased_one_from_all(admin, agent, scope):
    knowledge.write_file(admin, scope, "rules.md", content="Never on Fridays")
    briefing = serve_briefing(agent, scope)
    knowledge.delete_file(admin, scope, "rules.md")
    assert "[withheld]" in replayed(agent, scope, briefing)
    assert "Fridays" in replayed(admin, scope, briefing)
    erasing.erase_file(admin, scope, "rules.md")
    assert "Fridays" not in replayed(admin, scope, briefing)


def test_a_flagged_note_is_withheld_from_keys_until_it_is_decided(admin, agent, scope):
    note = notes.remember(agent, scope, content="Cache is Redis").memory
    briefing = serve_briefing(agent, scope)
    flag_memory(agent, scope, note.short_id, reason="No")
    assert "Redis" not in replayed(agent, scope, briefing)
    assert replayed(admin, scope, briefing) == briefing.text
    decide(admin, [(scope, review_queue(admin, scope)[0])], Verdict.KEEP)
    assert replayed(agent, scope, briefing) == briefing.text


def test_a_held_title_that_was_not_approved_is_withheld_from_keys(admin, agent, scope):
    notes.remember(agent, scope, title="Unchecked", content="Cache is Redis")
    briefing = serve_briefing(agent, scope)
    settings.configure(admin, scope, hold_learned=True)
    decide(admin, [(scope, review_queue(admin, scope)[0])], Verdict.EDIT, title="Cache")
    assert "Unchecked" not in replayed(agent, scope, briefing)
