"""Storing receipts: beside a long writer, at what cost, and how many are kept."""

import threading
from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts import keys
from accounts.actor import Door
from accounts.models import ApiKey
from memory.common import limits
from memory.common.refusals import NotFound
from memory.core import retention
from memory.core.access import Need, project_scope
from memory.core.briefing.plan import render
from memory.core.changes import writing
from memory.core.memories import records
from memory.core.recall.serving import serve_recall
from memory.core.runs import receipts, runs, storing
from memory.core.runs.receipts import get_receipt, serve_briefing
from memory.core.runs.replay import replay
from memory.core.snapshot.cache import forget_all
from memory.database import background_writes
from memory.database.direct_sql import execute
from memory.models import DailySent, LastSent, Memory, Receipt, References, Run, Scope, SharedReferences
from memory.models import receipt as receipt_models
from tests.factories import add_memory, make_key_actor

COUNTS = dict.fromkeys(["budget", "tokens", "included_count", "omitted_count", "withheld_count"], 0)
commits = pytest.mark.django_db(transaction=True)
on_postgresql = connection.vendor == "postgresql"


@pytest.fixture
def memory(admin, scope, org_scope):
    return add_memory(admin, scope, title="Courier rate", content="The cheapest courier rate wins.")


@contextmanager
def writer(admin, scope, step):
    """Another thread's write, which has done `step` and does not commit until the block ends."""
    begun, may_end = threading.Event(), threading.Event()

    def write():
        try:
            with writing(admin, Need.WRITE, scope, dry_run=True) as change:
                step(change)
                begun.set()
                may_end.wait()
        finally:
            connection.close()

    thread = threading.Thread(target=write)
    thread.start()
    try:
        assert begun.wait(30)
        yield
    finally:
        may_end.set()
        thread.join()


def long_writer(admin, scope):
    """One that is in a receipt's way on either database."""
    lock = "LOCK memory_receipt, accounts_apikey IN SHARE MODE" if on_postgresql else "SELECT 1"
    return writer(admin, scope, lambda change: execute(lock))


def recall(agent, scope, run):
    return serve_recall(agent, scope, run=run, prompt="courier rate")


@commits
def test_reads_go_on_beside_a_long_writer_and_their_receipts_follow(admin, agent, scope, memory):
    ApiKey.objects.update(last_used_at=None)
    with long_writer(admin, scope):
        for _ in range(2):
            keys.actor_of(keys.find_by_id(agent.key.pk), Door.REST)
        briefing, first = serve_briefing(agent, scope, run="a"), recall(agent, scope, "b")
        assert (first.included, briefing.warnings) == ([str(memory.pk)], [])
        assert recall(agent, scope, "a").text == recall(agent, scope, "b").text == ""
        assert (Receipt.objects.count(), background_writes.queue_size()) == (0, 3)
    background_writes.flush()
    assert {receipt.pk for receipt in Receipt.objects.all()} == {briefing.receipt_id, first.receipt_id}
    assert ApiKey.objects.get().last_used_at
    assert LastSent.objects.get().memory == memory
    assert recall(agent, scope, "a").text == ""
    later = serve_briefing(agent, scope)
    assert render(replay(agent, get_receipt(agent, scope, str(later.receipt_id)))) == later.text


@commits
@pytest.mark.gathers_writes
def test_a_hooks_recalls_are_stored_together_and_before_the_next_awaited_write(
    agent, scope, memory, monkeypatch
):
    monkeypatch.setattr(background_writes, "GATHERING_SECONDS", 600)
    hook = {"run": "a", "client": "codex"}
    served = [serve_recall(agent, scope, prompt="courier rate", seen=[], **hook) for _ in range(3)]
    assert (Receipt.objects.count(), background_writes.queue_size()) == (0, 3)
    served.append(serve_briefing(agent, scope, event="compact", **hook))
    assert {receipt.pk for receipt in Receipt.objects.all()} == {each.receipt_id for each in served}
    assert (Run.objects.get().receipt_count, DailySent.objects.get().runs) == (4, 1)


@commits
@pytest.mark.gathers_writes
def test_a_write_that_nobody_waits_for_is_stored_by_itself(db):
    stored = threading.Event()
    background_writes.write(lambda items: stored.set(), "name", None, wait=False)
    assert stored.wait(30)


@commits
def test_a_waiting_briefing_starts_the_run_afresh(admin, agent, scope, memory):
    recall(agent, scope, "a")
    with long_writer(admin, scope):
        nothing = References(entries=[], documents=[], marks={})
        receipts.leave_receipt(agent, scope, references=nothing, run="a", event="compact", **COUNTS)
        assert recall(agent, scope, "a").included == [str(memory.pk)]
    background_writes.flush()
    assert Run.objects.get().receipt_count == 3


@commits
def test_a_full_queue_leaves_no_receipt_and_says_so(admin, agent, scope, memory, monkeypatch):
    monkeypatch.setattr(background_writes, "MOST_WAITING", 1)
    with long_writer(admin, scope):
        kept, refused = serve_briefing(agent, scope), serve_briefing(agent, scope)
    background_writes.flush()
    assert (Receipt.objects.get().pk, refused.receipt_id) == (kept.receipt_id, None)
    assert "left no receipt. The database is busy" in refused.warnings[0]


@commits
def test_a_deleted_keys_receipt_takes_no_other_with_it(admin, agent, scope, memory):
    gone = make_key_actor(admin)
    ApiKey.objects.filter(pk=gone.key.pk).delete()
    with long_writer(admin, scope):
        served = [serve_briefing(actor, scope) for actor in (gone, agent)]
    background_writes.flush()
    assert render(replay(agent, Receipt.objects.get())) == served[1].text
    with pytest.raises(NotFound):
        serve_briefing(gone, scope)


@commits
def test_clearing_all_delays_a_receipt_only_on_sqlite(admin, agent, scope, memory):
    def clear_all(change):
        records.trash(change, list(scope.memories.all()))
        change._finish()

    reader = project_scope(agent, "shop")
    ApiKey.objects.update(last_used_at=None)
    with writer(admin, scope, clear_all):
        keys.actor_of(keys.find_by_id(agent.key.pk), Door.REST)
        assert "Courier" in serve_briefing(agent, reader).text
        assert Receipt.objects.count() == LastSent.objects.count() == int(on_postgresql)
        assert bool(ApiKey.objects.get().last_used_at) == on_postgresql
    background_writes.flush()


@commits
def test_a_read_that_finds_a_memory_expired_does_not_wait_to_archive_it(admin, agent, scope, memory):
    past = timezone.now() - timedelta(minutes=1)
    Memory.objects.update(expires_at=past)
    Scope.objects.filter(pk=scope.pk).update(next_expiry=past)
    forget_all()
    with writer(admin, scope, lambda change: None):
        assert "Courier" not in serve_briefing(agent, project_scope(agent, "shop")).text
        assert Memory.objects.get().status == "active"
    background_writes.flush()


@commits
def test_only_side_writes_skip_the_sync(db):
    asked = "SHOW synchronous_commit" if on_postgresql else "PRAGMA synchronous"
    usual, found = execute(asked), []
    background_writes.write(lambda items: found.extend(execute(asked)), "name", None)
    assert (found, execute(asked)) == ([("off" if on_postgresql else 1,)], usual)


def test_equal_briefings_share_their_references_until_the_last_goes(admin, agent, scope, memory):
    for actor in (agent, agent, make_key_actor(admin)):
        serve_briefing(actor, scope)
    add_memory(admin, scope)
    serve_briefing(agent, scope, run="last")
    assert Receipt.objects.count() == 4
    assert SharedReferences.objects.count() == 2
    Receipt.objects.filter(run="").delete()
    retention.sweep()
    assert SharedReferences.objects.count() == 2
    SharedReferences.objects.update(used_at=timezone.now() - timedelta(hours=1))
    retention.sweep()
    assert SharedReferences.objects.get() == Receipt.objects.get().shared


def test_a_batch_is_inserted_together_and_its_receipts_find_their_runs(agent, scope, monkeypatch):
    batch = []
    monkeypatch.setattr(background_writes, "write", lambda store, name, receipt, wait: batch.append(receipt))
    for run, parent in [("a/1", "a"), ("b", ""), ("c", ""), ("a", ""), ("b/1", "b")]:
        serve_briefing(agent, scope, run=run, parent=parent, event="start")
    with CaptureQueriesContext(connection) as queries:
        storing.store_receipts(batch)
    assert dict(Run.objects.values_list("label", "receipt_count")) == {"a": 2, "b": 2, "c": 1}
    inserted = [query["sql"].split()[2] for query in queries if query["sql"].startswith("INSERT")]
    assert (inserted.count('"memory_run"'), inserted.count('"memory_receipt"')) == (1, 1)


def test_a_repeated_briefing_writes_only_its_run_receipt_and_counts_and_serializes_nothing(
    agent, scope, memory, monkeypatch, django_capture_on_commit_callbacks
):
    noted, packed, pack = set(), [], receipt_models.to_json
    monkeypatch.setattr(storing, "_written_in", lambda minute: noted)
    monkeypatch.setattr(receipt_models, "to_json", lambda *given: packed.append(given) or pack(*given))
    references = References(entries=[(str(memory.pk), 1, False, False)])
    for _ in range(2):
        with django_capture_on_commit_callbacks(execute=True), CaptureQueriesContext(connection) as queries:
            receipts.leave_receipt(agent, scope, references=references, run="a", **COUNTS)
    assert [query["sql"].split()[0] for query in queries] == ["SAVEPOINT", *["INSERT"] * 4, "RELEASE"]
    # Once for its hash and once to be stored, and not again for the second briefing.
    assert len(packed) == 2


def test_a_project_keeps_its_newest_runs_whatever_their_keys(admin, scope, monkeypatch):
    monkeypatch.setattr(limits, "RUNS_PER_PROJECT", 3)
    for run in "abcde":
        serve_briefing(make_key_actor(admin), scope, run=run)
    assert [run.label for run in runs.list_runs(admin, scope)] == ["e", "d", "c"]
    monkeypatch.setattr(limits, "RECEIPTS_PER_PROJECT", 2)
    retention.sweep()
    assert [run.label for run in runs.list_runs(admin, scope)] == ["e", "d"]


def test_surplus_runs_go_now_and_then(agent, scope, monkeypatch):
    monkeypatch.setattr(limits, "RUNS_PER_KEY", 60)
    counts = []
    for _ in range(66):
        serve_briefing(agent, scope)
        counts.append(Receipt.objects.count())
    assert counts[59:] == [60, 61, 62, 60, 61, 62, 60]
