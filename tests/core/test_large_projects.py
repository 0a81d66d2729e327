"""The work that large changes and a long history cost, counted without a clock."""

import random
import uuid
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from memory.common import limits
from memory.core import retention, settings
from memory.core.access import with_inherited
from memory.core.activity import list_activity
from memory.core.briefing.plan import render
from memory.core.findings import reports
from memory.core.memories import editing, notes
from memory.core.review.decisions import decide
from memory.core.review.flags import flag_memory
from memory.core.review.items import Verdict
from memory.core.review.queue import review_queue, waiting_count
from memory.core.runs import shared_references
from memory.core.runs.receipts import serve_briefing
from memory.core.runs.replay import replay
from memory.core.similarity import pairs
from memory.core.similarity.index import LikenessIndex
from memory.core.similarity.notes import RuleIndex
from memory.core.snapshot.cache import forget_all
from memory.core.snapshot.current import current_snapshot
from memory.core.transfer.export.exporting import export
from memory.core.transfer.importing import imports
from memory.core.undo import undo
from memory.models import Finding, Flag, Memory, Receipt, References, Run, SharedReferences, receipt
from tests.clock import move_clock
from tests.core.transfer.test_checkouts import request
from tests.factories import add_many, add_memory, make_key_actor, new_scope


def calls_of(monkeypatch, module, name):
    calls, real = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *args, **more: calls.append(args) or real(*args, **more))
    return calls


def conflicts(admin, scope):
    scope.refresh_from_db()
    return [{entry.id for entry in item.entries} for item in review_queue(admin, scope, reason="conflict")]


def add_port(admin, scope, port):
    return add_memory(admin, scope, title="Port", content=f"The staging server listens on port {port}")


@pytest.mark.parametrize("restarted", [False, True])
def test_clear_all_and_its_undo_compare_nothing_again(admin, scope, monkeypatch, restarted):
    add_many(admin, scope, 40)
    pair = {str(add_port(admin, scope, port).pk) for port in (80, 443)}
    assert pair in (before := conflicts(admin, scope))
    compared = calls_of(monkeypatch, LikenessIndex, "look_alikes")
    for _ in range(2):
        batch = editing.clear(admin, scope).batch
        assert conflicts(admin, scope) == []
        if restarted:
            forget_all()
        undo(admin, str(batch))
        assert conflicts(admin, scope) == before
    assert compared == []


def test_what_was_written_between_clear_all_and_its_undo_is_compared_with_what_returns(admin, scope):
    add_many(admin, scope, 40)
    old = add_port(admin, scope, 80)
    batch = editing.clear(admin, scope).batch
    assert conflicts(admin, scope) == []
    new = add_port(admin, scope, 443)
    assert conflicts(admin, scope) == []
    undo(admin, str(batch))
    assert {str(old.pk), str(new.pk)} in conflicts(admin, scope)


def test_clear_all_during_a_comparison_loses_no_pair(admin, scope, monkeypatch):
    real, batches = pairs.look_alikes_of, []

    def clear_first(*args, **more):
        if not batches:
            batches.append(editing.clear(admin, scope).batch)
        scope.refresh_from_db()
        return real(with_inherited(admin, scope), *args[1:], **more)

    monkeypatch.setattr(pairs, "look_alikes_of", clear_first)
    ports = "".join(f"# Port\nThe staging server listens on port {port}\n" for port in (80, 443))
    imports.run_import(admin, scope, request({"AGENTS.md": ports + rules(40)}))
    undo(admin, str(batches[0]))
    assert {str(memory.pk) for memory in Memory.objects.filter(title="Port")} in conflicts(admin, scope)


def test_review_compares_a_note_again_only_with_rules_that_are_new_to_it(admin, agent, scope, monkeypatch):
    def conflicting_rules():
        return [item.rule for item in review_queue(admin, scope, reason="conflict")]

    memory = add_memory(admin, scope, content="Invoices are in euros. The staging server is on port 80.")
    notes.remember(agent, scope, content="The staging server is on port 443")
    assert conflicting_rules() == ["The staging server is on port 80."]
    compared = calls_of(monkeypatch, RuleIndex, "_compare")
    add_memory(admin, scope, content="Backups run nightly. Logs rotate weekly.")
    assert (conflicting_rules(), compared) == (["The staging server is on port 80."], [])
    editing.edit_memory(admin, memory, content="Invoices are in euros. The staging server is on port 8080.")
    assert conflicting_rules() == ["The staging server is on port 8080."]


def test_the_review_count_indexes_rules_only_if_they_can_change_it(admin, agent, scope, monkeypatch):
    add_memory(admin, scope, content="Invoices are in euros. The staging server is on port 80.")
    indexed = calls_of(monkeypatch, RuleIndex, "put")
    notes.remember(agent, scope, content="The staging server is on port 443")
    assert (waiting_count(admin, scope), indexed) == (1, [])
    assert len(review_queue(admin, scope)) == 1
    # The two notes conflict with each other, but each is shown with the rule instead.
    notes.remember(agent, scope, content="The staging server is on port 8080")
    assert waiting_count(admin, scope) == len(review_queue(admin, scope)) == 2


def rules(count):
    return "".join(f"# Rule {n}\nText{n} word{n}.\n" for n in range(count))


def test_importing_again_loads_each_memory_once_and_before_the_lock(admin, agent, scope, monkeypatch):
    files = {"AGENTS.md": rules(40), "api/AGENTS.md": "# Style\nUse tabs."}
    imports.run_import(admin, scope, request(files))
    real, locked = imports.writing, []

    def writing(*args, **more):
        notes.remember(agent, scope, content="An agent writes meanwhile")
        locked.append(calls_of(monkeypatch, Memory, "__init__"))
        return real(*args, **more)

    monkeypatch.setattr(imports, "writing", writing)
    loads = calls_of(monkeypatch, imports, "load_stored")
    result = imports.run_import(admin, scope, request(files | {"api/AGENTS.md": "# Style\nUse spaces."}))
    assert (len(result.updated), result.duplicates, len(loads)) == (1, 40, 1)
    assert len(locked[0]) < 5


def test_an_edit_just_before_an_import_takes_the_lock_is_kept(admin, scope, monkeypatch):
    [memory] = imports.run_import(admin, scope, request({"AGENTS.md": "# Style\nUse tabs."})).created
    real = imports.writing

    def writing(*args, **more):
        editing.edit_memory(admin, memory, content="Ours.")
        return real(*args, **more)

    monkeypatch.setattr(imports, "writing", writing)
    imports.run_import(admin, scope, request({"AGENTS.md": "# Style\nUse spaces."}))
    assert Memory.objects.get().content == "Ours."


def test_similar_briefings_take_little_room_and_outlast_the_first_of_them(admin, agent, scope, monkeypatch):
    add_many(admin, scope, 80)
    sent = []
    for _ in range(5):
        add_memory(admin, scope)
        sent.append(serve_briefing(agent, scope))
    # They share one list of the memories' ids, and each takes under a third of what it would take alone.
    assert SharedReferences.objects.filter(base=None).count() == 1
    for stored in Receipt.objects.all():
        assert len(stored.shared.packed) < len(stored.references.packed()) / 3

    Run.objects.filter(pk=sent.pop(0).receipt_id).delete()
    move_clock(monkeypatch)
    retention.sweep()
    receipt.numbers_in.cache_clear()
    for briefing in sent:
        assert render(replay(admin, Receipt.objects.get(pk=briefing.receipt_id))) == briefing.text
    Run.objects.all().delete()
    retention.sweep()
    retention.sweep()
    assert not SharedReferences.objects.exists()


def test_the_first_receipt_lists_every_memory_without_reading_their_rows(admin, agent, scope, org_scope):
    add_many(admin, scope, 80)
    add_memory(admin, org_scope)
    notes.remember(agent, scope, content="The linter runs before the tests.")
    current_snapshot(with_inherited(agent, scope))
    with CaptureQueriesContext(connection) as queries:
        serve_briefing(agent, scope, budget=limits.LEAST_BUDGET * 4)
    assert not [query for query in queries if 'FROM "memory_memory"' in query["sql"]]
    assert len(receipt.numbers_in(SharedReferences.objects.get(base=None))) == Memory.objects.count()


def test_a_receipt_is_whole_if_its_project_has_left_the_cache(admin, agent, scope, monkeypatch):
    add_many(admin, scope, 80)
    monkeypatch.setattr(shared_references, "last_made_snapshot", lambda _: None)
    briefing = serve_briefing(agent, scope)
    assert render(replay(admin, Receipt.objects.get())) == briefing.text


def test_a_new_list_of_ids_is_stored_only_once_the_old_one_has_wasted_as_much(admin, agent, scope):
    add_many(admin, scope, 80)
    bases = []
    for _ in range(20):
        add_memory(admin, scope)
        serve_briefing(agent, scope)
        bases.append(SharedReferences.objects.filter(base=None).count())
    assert (bases[8], bases[-1]) == (1, 2)


def test_the_ids_of_marked_memories_are_stored_as_numbers(scope):
    entries = [[str(uuid.UUID(int=random.Random(n).getrandbits(128))), 1, False, False] for n in range(40)]
    listed = References(entries=entries[:-1])
    base = SharedReferences.objects.create(
        id=listed.id_in(scope.pk), scope=scope, packed=listed.packed(), used_at=timezone.now()
    )
    ids = [pk for pk, *_ in entries]
    plain = References(entries=entries)
    marked = References(plain, marks=dict.fromkeys(ids, "conflict"), conflicts={ids[0]: ids[-2:]})
    assert References.unpack(marked.packed(base)) == marked
    assert len(marked.packed(base)) < len(plain.packed(base)) + 5 * len(ids)


def flag_and_keep(admin, agent, scope, memory, reason="Wrong"):
    flag_memory(agent, scope, memory.short_id, reason=reason)
    [item] = review_queue(admin, scope, reason="flagged")
    decide(admin, [(scope, item)], Verdict.KEEP)


def test_what_is_settled_goes_after_a_year_but_rejections_and_answers_stay(admin, agent, scope, monkeypatch):
    kept, edited = add_memory(admin, scope), add_memory(admin, scope)
    for memory in (kept, edited):
        flag_and_keep(admin, agent, scope, memory)
    editing.edit_memory(admin, edited, content="Newer")
    for status in ("open", "resolved", "dismissed"):
        finding = reports.report_finding(agent, scope, title=status, detail="It broke").reading.finding
        reports.decide_finding(admin, scope, str(finding.pk), status=status)
    editing.archive(admin, [notes.remember(agent, scope, content="Rejected").memory])
    for number in range(8):
        notes.remember(agent, scope, content=f"{number} " + "word " * 780)
    trimmed, now = Memory.objects.filter(archive_reason="trimmed"), timezone.now()

    for days, counts in ((-1, (2, 3, 2)), (1, (1, 2, 0))):
        move_clock(monkeypatch, now + timedelta(limits.SETTLED_DAYS + days))
        retention.sweep()
        assert (Flag.objects.count(), Finding.objects.count(), trimmed.count()) == counts
    assert not Finding.objects.filter(status="resolved").exists()
    monkeypatch.undo()
    assert flag_memory(agent, scope, kept.short_id, reason="Wrong").duplicate
    assert notes.remember(agent, scope, content="Rejected").memory.status == "archived"


def test_a_key_imports_more_flags_and_findings_than_it_may_raise(admin, agent, scope, monkeypatch):
    memory = add_memory(admin, scope)
    for number in range(3):
        flag_and_keep(admin, agent, scope, memory, f"Wrong {number}")
        reports.report_finding(agent, scope, title=f"Finding {number}", detail="It broke")
    monkeypatch.setattr(limits, "UNDECIDED_PER_KEY", 1)
    upload, target = imports.Upload("shop.json", export(admin, scope, "json").file.read()), new_scope(admin)
    imports.run_import(
        make_key_actor(admin, "write", target.project), target, imports.ImportRequest([upload])
    )
    assert (target.flags.count(), target.findings.count()) == (3, 3)


def test_filtered_activity_picks_events_by_their_own_action(admin, scope):
    settings.configure(admin, scope, max_memories=10)
    add_many(admin, scope, 10)
    newcomer = add_memory(admin, scope)
    with CaptureQueriesContext(connection) as queries:
        [line] = list_activity(admin, scope, action="create").lines
    assert [step.event.action for step in line.steps] == ["prune", "create"]
    assert line.steps[1].thing == newcomer
    # A second subquery would run for every batch of the history, whatever its action.
    [listing] = [query["sql"] for query in queries if query["sql"].endswith("LIMIT 51")]
    assert listing.count("EXISTS") == 1
