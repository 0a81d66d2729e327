"""Cleaning up after a key or a run."""

import pytest

from accounts.refusals import Forbidden, Invalid, NotFound
from memory.core.briefings import runs
from memory.core.briefings.receipts import serve_briefing
from memory.core.memories import notes, trash
from memory.core.memories.notes import archive_notes, find_notes
from memory.core.undo import undo
from tests.factories import make_key_actor


@pytest.fixture
def bad(agent, scope):
    notes.remember(agent, scope, content="A sound note", run="good")
    return [notes.remember(agent, scope, content=f"Wrong {n}", run="bad").memory for n in range(3)]


def active(scope):
    return set(scope.memories.filter(status="active").values_list("content", flat=True))


def test_one_keys_run_is_archived_and_undone_as_one(admin, member, agent, project, scope, bad):
    notes.remember(make_key_actor(admin, "agent", project), scope, content="Another key's", run="bad")
    outcome = archive_notes(member, scope, key=agent.key.pk.hex, run="bad")
    assert active(scope) == {"A sound note", "Another key's"}
    assert undo(member, str(outcome.batch)).reversed == 3


def test_archiving_is_refused(admin, agent, outsider, scope, bad):
    for actor, filters, refusal in [
        (admin, {}, Invalid),
        (admin, {"key": "night"}, Invalid),
        (admin, {"run": "\0"}, Invalid),
        (agent, {"run": "bad"}, Forbidden),
        (outsider, {"run": "bad"}, NotFound),
    ]:
        with pytest.raises(refusal):
            archive_notes(actor, scope, **filters)
    assert len(active(scope)) == 4


def test_the_spread_lists_only_briefings_that_carried_the_notes(admin, agent, scope, bad):
    assert runs.deliveries_of(admin, scope, find_notes(admin, scope, run="bad")) == runs.Deliveries(3, [])
    serve_briefing(agent, scope, run="all")
    trash.delete(admin, bad[:1])
    serve_briefing(agent, scope, run="some")
    archive_notes(admin, scope, run="bad")
    serve_briefing(agent, scope, run="clean")
    sent = runs.deliveries_of(admin, scope, find_notes(admin, scope, run="bad"))
    assert [(d.receipt.run, d.notes) for d in sent.deliveries] == [("some", 2), ("all", 3)]
    assert runs.deliveries_of(agent, scope, find_notes(agent, scope, run="bad")) == runs.Deliveries(0, [])


def test_the_spread_reads_a_page_of_receipts_at_a_time(
    admin, agent, scope, bad, monkeypatch, django_assert_num_queries
):
    monkeypatch.setattr(runs, "RECEIPTS_A_PAGE", 2)
    for run in "abc":
        serve_briefing(agent, scope, run=run)
    with django_assert_num_queries(4):
        first = runs.deliveries_of(admin, scope, find_notes(admin, scope, run="bad"))
    last = runs.deliveries_of(admin, scope, find_notes(admin, scope, run="bad"), 2)
    assert [d.receipt.run for d in first.deliveries + last.deliveries] == ["c", "b", "a"]
    assert (first.has_older, last.has_older) == (True, False)
