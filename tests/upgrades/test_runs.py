"""The upgrade gives each run a row of its own, and keeps every receipt in its run."""

from datetime import UTC, datetime, timedelta
from importlib import import_module
from uuid import uuid4

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from memory.core.briefing.plan import render
from memory.core.runs.receipts import serve_briefing
from memory.core.runs.replay import replay
from memory.models import DailySent, DailyUse, Receipt, Run, SentHistory, SharedReferences
from tests.factories import add_memory

START = datetime(2026, 5, 1, tzinfo=UTC)


@pytest.mark.django_db(transaction=True)
def test_every_receipt_stays_whole_and_in_its_run(admin, agent, scope):
    add_memory(admin, scope, title="Courier rate")
    briefing = serve_briefing(agent, scope)
    references = Receipt.objects.get().references
    before = MigrationLoader(connection).project_state(("memory", "0020_runs"), at_end=False)
    old_model = before.apps.get_model("memory", "Receipt")
    old_shared = before.apps.get_model("memory", "SharedReferences")
    with connection.schema_editor() as editor:
        editor.delete_model(SentHistory)
        editor.delete_model(DailySent)
        editor.delete_model(DailyUse)
        editor.delete_model(Receipt)
        editor.delete_model(Run)
        editor.delete_model(SharedReferences)
        editor.create_model(old_shared)
        editor.create_model(old_model)

    def old_receipt(minute, **fields):
        counts = dict.fromkeys(["budget", "tokens", "included_count", "omitted_count", "withheld_count"], 0)
        at = START + timedelta(minutes=minute)
        return old_model.objects.create(
            scope_id=scope.pk,
            key_id=agent.key.pk,
            own_references={} if "shared" in fields else references,
            created_at=at,
            **counts,
            **fields,
        ).pk

    later = START + timedelta(minutes=1)
    first = old_receipt(0, run="a/1", parent="a", client="codex", run_size=2, run_active_at=later)
    shared = old_shared.objects.create(id=uuid4(), scope_id=scope.pk, used_at=START, references=references)
    second = old_receipt(1, run="a", first_id=first, shared=shared)
    orphan = old_receipt(2, run="b", first_id=uuid4())
    for name in (
        "0020_runs",
        "0021_insights",
        "0023_references_base",
        "0024_sent_history",
        "0026_smaller_history",
    ):
        with connection.schema_editor() as editor:
            import_module(f"memory.migrations.{name}").Migration(name, "memory").apply(before, editor)

    assert dict(Receipt.objects.values_list("pk", "part_of")) == {first: first, second: first, orphan: orphan}
    run = Run.objects.get(pk=first)
    assert run.name == f"{admin.user} · Codex · a"
    assert (run.receipt_count, run.started_at, run.active_at) == (2, START, later)
    assert DailyUse.objects.get().runs == DailySent.objects.get().runs == 2
    assert {render(replay(admin, receipt)) for receipt in Receipt.objects.all()} == {briefing.text}
    serve_briefing(agent, scope, run="a", event="compact")
    assert run.receipts.count() == 3
