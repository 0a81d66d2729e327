"""Which receipts make a run, how many are kept, and cleaning up after one."""

import pytest

from memory.common import limits
from memory.common.refusals import Forbidden, Invalid, NotFound
from memory.core import retention
from memory.core.memories import editing, notes
from memory.core.memories.notes import archive_notes, find_notes
from memory.core.recall.serving import serve_recall
from memory.core.runs import runs
from memory.core.runs.receipts import serve_briefing
from memory.core.undo import undo
from memory.models import LastSent, Receipt, Run
from tests.factories import add_memory, make_key_actor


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
    assert runs.runs_that_got_notes(admin, scope, find_notes(admin, scope, run="bad")) == ([], False)
    serve_briefing(agent, scope, run="all")
    editing.delete(admin, bad[:1])
    serve_briefing(agent, scope, run="some")
    archive_notes(admin, scope, run="bad")
    serve_briefing(agent, scope, run="clean")
    sent, _ = runs.runs_that_got_notes(admin, scope, find_notes(admin, scope, run="bad"))
    assert [(run.label, count) for run, count in sent] == [("some", 2), ("all", 3)]
    assert runs.runs_that_got_notes(agent, scope, find_notes(agent, scope, run="bad")) == ([], False)


def test_the_spread_reads_a_page_of_receipts_at_a_time(
    admin, agent, scope, bad, monkeypatch, django_assert_num_queries
):
    monkeypatch.setattr(runs, "RECEIPTS_A_PAGE", 2)
    for run in "abc":
        serve_briefing(agent, scope, run=run)
    with django_assert_num_queries(4):
        first, first_has_older = runs.runs_that_got_notes(admin, scope, find_notes(admin, scope, run="bad"))
    last, last_has_older = runs.runs_that_got_notes(admin, scope, find_notes(admin, scope, run="bad"), 2)
    assert [run.label for run, _ in first + last] == ["c", "b", "a"]
    assert (first_has_older, last_has_older) == (True, False)


def test_a_run_that_recalled_the_notes_is_listed_once(admin, agent, scope):
    for subject in ("Couriers", "Invoices"):
        notes.remember(agent, scope, content=f"{subject} are slow on Mondays", run="bad")
        serve_recall(agent, scope, run="r", prompt=f"Why are {subject} slow?")
    sent, _ = runs.runs_that_got_notes(admin, scope, find_notes(admin, scope, run="bad"))
    assert [(run.label, count) for run, count in sent] == [("r", 2)]
    assert LastSent.objects.count() == 2


@pytest.fixture
def recall(admin, agent, scope):
    add_memory(admin, scope, title="Courier rate", content="The cheapest courier rate wins.")
    return lambda run, **more: serve_recall(agent, scope, run=run, prompt="courier rate", seen=[], **more)


def kept(actor, scope):
    found = [(run.label, run.receipt_count) for run in runs.list_runs(actor, scope)]
    assert Receipt.objects.count() == sum(size for _, size in found)
    return found


def test_a_run_and_its_subagents_count_as_one_and_go_together(admin, agent, scope, recall, monkeypatch):
    monkeypatch.setattr(limits, "RUNS_PER_KEY", 2)
    recall("a/1", parent="a")
    serve_briefing(agent, scope, run="b")
    serve_briefing(agent, scope, run="a/2", parent="a", event="subagent")
    serve_briefing(agent, scope, run="a", event="compact")
    recall("a/2/x", parent="a/2")
    recall("a")
    assert kept(admin, scope) == [("a", 5), ("b", 1)]
    assert [run.label for run in runs.list_runs(admin, scope, label="a/2")] == ["a"]
    serve_briefing(agent, scope, run="c")
    assert kept(admin, scope) == [("c", 1), ("a", 5)]
    serve_briefing(agent, scope, run="d")
    assert kept(admin, scope) == [("d", 1), ("c", 1)]


def test_one_label_for_ever_stays_bounded(admin, agent, scope, recall, monkeypatch):
    monkeypatch.setattr(limits, "RUNS_PER_KEY", 2)
    for _ in range(4):
        serve_briefing(agent, scope, run="nightly")
        recall("nightly")
    assert kept(admin, scope) == [("nightly", 2)] * 2


def test_an_endless_run_stays_bounded(admin, scope, recall, monkeypatch):
    monkeypatch.setattr(limits, "RUNS_PER_KEY", 10)
    monkeypatch.setattr(limits, "RECEIPTS_PER_RUN", 3)
    monkeypatch.setattr(limits, "RECEIPTS_PER_KEY", 5)
    for _ in range(12):
        recall("a")
    assert kept(admin, scope) == [("a", 3)] * 2
    retention.sweep()
    assert kept(admin, scope) == [("a", 3)]


def test_another_keys_label_is_another_run(admin, scope, recall):
    serve_briefing(make_key_actor(admin), scope, run="a")
    recall("a")
    assert kept(admin, scope) == [("a", 1)] * 2


def test_a_recall_does_not_count_the_keys_runs(agent, scope, recall, django_assert_max_num_queries):
    serve_briefing(agent, scope, run="a")
    with django_assert_max_num_queries(9) as queries:
        assert recall("a").receipt_id
    assert [
        q["sql"].split()[0] for q in queries if "memory_receipt" in q["sql"] or "memory_run" in q["sql"]
    ] == [
        "SELECT",
        "INSERT",
        "INSERT",
    ]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("owner", ["key", "project"])
def test_runs_are_deleted_with_their_key_or_project(agent, scope, recall, owner):
    serve_briefing(agent, scope, run="a")
    recall("a")
    assert (Run.objects.count(), Receipt.objects.count()) == (1, 2)
    (agent.key if owner == "key" else scope.project).delete()
    assert (Run.objects.count(), Receipt.objects.count()) == (0, 0)
