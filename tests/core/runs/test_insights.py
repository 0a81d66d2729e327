"""Insights' figures against a count that the test keeps for itself, from the replies that agents get."""

import json
import random
import zlib
from collections import Counter, defaultdict
from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace
from uuid import UUID

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from accounts import keys
from accounts.actor import Door
from memory.common.origins import file_hash
from memory.core.memories import notes
from memory.core.recall.serving import serve_recall
from memory.core.retention import sweep
from memory.core.review.queue import review_queue
from memory.core.runs.counting import runs_by_memory, was_sent
from memory.core.runs.insights import insights
from memory.core.runs.receipts import serve_briefing
from memory.core.transfer.importing import imports
from memory.core.undo import undo
from memory.models import DailySent, DailyUse, Memory, Receipt, References, Run, SentHistory, SharedReferences
from tests.api.client import Api
from tests.clock import move_clock
from tests.factories import add_memory, make_key_actor, make_person, make_token, new_scope

FOLDERS = ["cart", "search", "billing"]


@pytest.fixture(autouse=True)
def _receipts_follow_the_clock(monkeypatch):
    """The field's default is the real clock, which `move_clock` does not reach."""
    monkeypatch.setattr(Receipt._meta.get_field("created_at"), "get_default", lambda: timezone.now())


def simulate(monkeypatch, admin, scope, org_scope, days):
    """Runs agents for some days, and returns what happened in the last 30."""
    chance, now = random.Random(1), timezone.now()
    move_clock(monkeypatch, now - timedelta(days))
    memories = [
        add_memory(admin, org_scope),
        add_memory(admin, scope, content="Use uv.", commands=["pip install"]),
        add_memory(admin, scope, title="Unused", paths=["attic/**"]),
        *(add_memory(admin, scope, importance="high", paths=[f"{name}/**"]) for name in FOLDERS),
    ]
    _, token = keys.create_key(admin, name="CI", project=scope.project, service=True)
    people = [admin, admin, make_person(admin.organization)]
    agents = [make_key_actor(person, "agent", scope.project) for person in people]
    agents.append(keys.authenticate(f"Bearer {token}", Door.REST))
    for age in reversed(range(days)):
        move_clock(monkeypatch, now - timedelta(age))
        if age in (days - 1, 29):
            log = SimpleNamespace(runs=Counter(), people=defaultdict(set), sent=Counter(), sums=Counter())
        for number in range(chance.randint(0, 3)):
            agent, day = chance.choice(agents), timezone.now().date()
            run = {"run": f"{age}-{number}", "client": "codex"}
            folders = chance.sample(FOLDERS, chance.randint(0, 2))
            replies, got = [], set()
            # After a compaction the run is sent the same memories again.
            for event in ["start", "compact"][: chance.randint(1, 2)]:
                briefing = serve_briefing(agent, scope, event=event, recall=True, **run)
                recalls = [serve_recall(agent, scope, paths=[f"{name}/a.py"], **run) for name in folders * 2]
                replies += [briefing, *recalls]
                got |= {entry.id for entry in briefing.plan.entries}
                got |= {pk for recall in recalls for pk in recall.included}
            if chance.random() < 0.4:
                matched = {
                    guard.id: guard.version for guard in briefing.guards if guard.commands == ("pip install",)
                }
                stop = serve_recall(agent, scope, event="command", matched=matched, **run)
                replies.append(stop)
                got |= set(stop.included)
                for changed in (True, True, chance.random() < 0.5):
                    serve_recall(agent, scope, changed={str(stop.receipt_id): changed}, **run)
                log.sums.update(guards=1, changed=int(changed))
            log.runs[day] += 1
            log.people[day] |= {agent.key.maker_id} - {None}
            log.sent.update(got)
            covering = [m for m in memories if not m.paths or m.paths[0].split("/")[0] in folders]
            log.sums["bytes"] += sum(len(f"{m.title}\n{m.content}") for m in covering)
            log.sums["tokens"] += sum(reply.tokens for reply in replies)
        if age % 8 == 0:
            note = notes.remember(agents[0], scope, content=f"Lesson {age}", paths=[f"far{age}/**"]).memory
            log.sums["learned"] += 1
            if age % 16:
                notes.approve(admin, [note], "low")
                log.sums["approved"] += 1
    return log


def test_the_figures_equal_a_count_of_a_simulated_month(monkeypatch, admin, scope, org_scope):
    log = simulate(monkeypatch, admin, scope, org_scope, days=36)
    Run.objects.all().delete()
    found, runs = insights(admin, scope), log.runs.total()
    assert {day: use.runs for day, use in found.days.items() if use.runs} == log.runs
    assert {day: use.people for day, use in found.days.items() if use.runs} == {
        day: len(people) for day, people in log.people.items()
    }
    assert found.total.covering_tokens_per_run == round(log.sums["bytes"] / 4 / runs)
    assert found.total.covering_bytes == log.sums["bytes"]
    assert 0 < found.total.commands_changed == log.sums["changed"] < found.total.commands_stopped
    assert found.notes_waiting == 3
    assert insights(admin, org_scope).total == found.total
    assert insights(admin, new_scope(admin)).total.runs == 0

    reply = Api(make_token(admin, "read")).get("/projects/shop/insights").json()
    most, never = reply.pop("mostSent"), reply.pop("neverSent")
    assert reply == {
        "runs": runs,
        "people": 2,
        "tokensPerRun": round(log.sums["tokens"] / runs),
        "guardsFired": log.sums["guards"],
        "notesLearned": log.sums["learned"],
        "notesApproved": log.sums["approved"],
    }
    assert {each["id"]: each["runs"] for each in most} == log.sent
    assert [each["runs"] for each in most] == sorted(log.sent.values(), reverse=True)
    assert {each["title"] for each in never} == {"Unused", "Lesson 8", "Lesson 24"}


def test_the_upgrade_counts_the_receipts_that_exist(monkeypatch, admin, scope, org_scope):
    simulate(monkeypatch, admin, scope, org_scope, days=8)
    live = insights(admin, scope)
    DailyUse.objects.all().delete()
    DailySent.objects.all().delete()
    for shared in SharedReferences.objects.all():
        shared.packed = zlib.compress(json.dumps(References.unpack(shared.packed)).encode())
        shared.save()
    migration = import_module("memory.migrations.0021_insights")
    migration.count_receipts(apps, SimpleNamespace(connection=connection))
    counted = insights(admin, scope)
    assert counted.total == live.total._replace(hook_runs=0, hook_tokens=0, covering_bytes=0)
    assert counted.most_sent == live.most_sent


def test_a_file_counts_as_covered_even_if_nothing_is_sent_for_it(admin, agent, scope):
    memory = add_memory(admin, scope, paths=["cart/**"])
    serve_briefing(agent, scope, run="a", client="codex", recall=True)
    for _ in range(2):
        seen = [str(memory.pk)]
        assert not serve_recall(agent, scope, run="a", client="codex", paths=["cart/a.py"], seen=seen).text
    total = insights(admin, scope).total
    assert (total.hook_runs, total.covering_bytes) == (1, len(f"{memory.title}\n{memory.content}"))


def test_a_file_that_the_client_loads_itself_is_no_saving(admin, agent, scope):
    text = b"# Layout\nOne service."
    imports.run_import(admin, scope, imports.ImportRequest([imports.Upload("AGENTS.md", text)]))
    serve_briefing(agent, scope, client="codex", recall=True, loaded=[file_hash(text)])
    assert insights(admin, scope).total.covering_bytes == 0
    serve_briefing(agent, scope, client="codex", recall=True)
    assert insights(admin, scope).total.covering_bytes == len("Layout\nOne service.")


def test_an_undone_approval_does_not_count_and_no_note_is_named(admin, agent, scope):
    note = notes.remember(agent, scope, content="Private").memory
    undo(admin, str(notes.approve(admin, [note], "low").batch))
    serve_briefing(agent, scope)
    found = insights(admin, scope)
    assert (found.notes_learned, found.notes_approved, found.notes_waiting) == (1, 0, 1)
    assert found.most_sent == found.never_sent == []


@pytest.mark.parametrize("days", ["0", "366", "many"])
def test_a_bad_period_is_refused(admin, scope, days):
    reply = Api(make_token(admin)).get(f"/projects/shop/insights?days={days}")
    assert (reply.status_code, "days" in reply.text) == (400, True)


def test_stale_items_come_in_order_of_use_and_counts_last_a_year(monkeypatch, admin, agent, scope):
    unused, used = add_memory(admin, scope, paths=["attic/**"]), add_memory(admin, scope)
    move_clock(monkeypatch, timezone.now() + timedelta(scope.review_after_days + 1))
    serve_briefing(agent, scope, recall=True)
    stale = review_queue(admin, scope, reason="stale")
    assert [item.subject.title for item in stale] == [used.title, unused.title]
    for days, kept in ((364, 1), (1, 0)):
        move_clock(monkeypatch, timezone.now() + timedelta(days))
        sweep()
        assert DailyUse.objects.count() == SentHistory.objects.count() == kept
        assert [use.runs for use in insights(admin, scope, days=365).most_sent] == [1] * kept


def test_moving_counts_to_the_history_changes_no_figure(monkeypatch, admin, scope, org_scope):
    simulate(monkeypatch, admin, scope, org_scope, days=60)

    def figures():
        return [insights(admin, each, days) for each in (scope, org_scope) for days in (7, 30, 31, 45, 365)]

    before, rows = figures(), DailySent.objects.count()
    for _ in range(2):
        sweep()
        assert SentHistory.objects.exists()
        assert DailySent.objects.count() < rows
        assert figures() == before
    # Later days join the history that exists.
    for _ in range(2):
        move_clock(monkeypatch, timezone.now() + timedelta(1))
        before = figures()
        sweep()
        assert figures() == before
    assert not DailySent.objects.exists()
    assert set(Memory.objects.filter(was_sent(scope)).values_list("pk", flat=True)) == {
        UUID(pk) for pk in +runs_by_memory(scope)
    }
