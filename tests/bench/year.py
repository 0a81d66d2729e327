"""What a year of use leaves in the database, and Activity after it: python -m tests.bench.year FOLDER

For PostgreSQL, put `python -m tests.postgres` in front.
"""

import random
import statistics
import time
import uuid
from pathlib import Path

import click

from tests.bench import real_text
from tests.bench.in_process import empty_installation

MEMORIES, PEOPLE, RUNS_A_REPORT, EVENTS = 500, 20, 20, 100_000


def use(admin, scope, runs):
    """Every run gets a briefing, half of them for a task. Some leave a flag, a finding and a note."""
    from memory.core.findings.reports import decide_finding, report_finding
    from memory.core.memories.notes import remember
    from memory.core.review.decisions import decide
    from memory.core.review.flags import flag_memory
    from memory.core.review.items import Verdict
    from memory.core.review.queue import review_queue
    from memory.core.runs.receipts import serve_briefing
    from tests.factories import make_key_actor, make_person

    agents = [make_key_actor(make_person(admin.organization), "agent", scope.project) for _ in range(PEOPLE)]
    chance, memories = random.Random(0), list(scope.memories.all())
    for number in range(runs):
        agent, run = chance.choice(agents), str(uuid.uuid4())
        if number % 2:
            serve_briefing(agent, scope, run=run, task=chance.choice(memories).title, budget=9_000)
        else:
            serve_briefing(agent, scope, run=run, client="claude-code", event="start", recall=True)
        if number % RUNS_A_REPORT == 0:
            memory = chance.choice(memories)
            text = f"{memory.content[:300]} ({number})"
            remember(agent, scope, content=text, run=run)
            finding = report_finding(agent, scope, title=memory.title, detail=text).reading.finding
            decide_finding(admin, scope, str(finding.pk), status="resolved")
            flag_memory(agent, scope, memory.short_id, reason=text)
            decide(
                admin, [(scope, item) for item in review_queue(admin, scope, reason="flagged")], Verdict.KEEP
            )


def stored_bytes():
    from django.db import connection

    from memory.database.direct_sql import execute

    if connection.vendor == "postgresql":
        return execute("SELECT pg_database_size(current_database())")[0][0]
    return execute("PRAGMA page_count")[0][0] * execute("PRAGMA page_size")[0][0]


def time_activity(admin, scope):
    """By the clock, since the work is PostgreSQL's. Copies of the events make the history long."""
    from django.db import connection

    from memory.core.access import organization_scope
    from memory.core.activity import list_activity
    from memory.models import Event

    copied = [
        field.column for field in Event._meta.fields if field.name not in ("id", "batch", "scope_version")
    ]
    batch = "gen_random_uuid()" if connection.vendor == "postgresql" else "lower(hex(randomblob(16)))"
    with connection.cursor() as cursor:
        while (count := Event.objects.count()) < EVENTS:
            cursor.execute(
                f"INSERT INTO memory_event (batch, scope_version, {', '.join(copied)}) "
                f"SELECT {batch}, {count} + id, {', '.join(copied)} FROM memory_event LIMIT {EVENTS - count}"
            )
        cursor.execute("ANALYZE")
    for place in (scope, organization_scope(admin)):
        for chosen in ({}, {"action": "flag"}, {"action": "erase"}, {"who": "nobody"}, {"door": "mcp"}):
            times = []
            for _ in range(5):
                start = time.perf_counter()
                list_activity(admin, place, **chosen)
                times.append(1_000 * (time.perf_counter() - start))
            click.echo(f"Activity of the {place.kind}, {chosen}: {statistics.median(times):.0f} ms")


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--runs", type=click.IntRange(1), default=20_000)
def main(folder, runs):
    with empty_installation():
        from memory.core.transfer.importing.imports import ImportRequest, run_import
        from memory.models import References, SharedReferences
        from tests.factories import OrganizationFactory, make_person, new_scope

        admin = make_person(OrganizationFactory(), "admin")
        scope = new_scope(admin, max_memories=2 * MEMORIES)
        run_import(admin, scope, ImportRequest(real_text.checkout(real_text.read_folder(folder), MEMORIES)))
        before = stored_bytes()
        use(admin, scope, runs)
        rows = list(SharedReferences.objects.values_list("packed", flat=True))
        click.echo(f"{runs:,} runs added {(stored_bytes() - before) / 1e6:.2f} MB to {before / 1e6:.1f} MB.")
        click.echo(f"Their {len(rows):,} lists of what was sent take {sum(map(len, rows)) / 1e6:.2f} MB.")
        whole = sum(len(References.unpack(row).packed()) for row in rows)
        click.echo(f"Each stored whole, they would take {whole / 1e6:.2f} MB.")
        time_activity(admin, scope)


if __name__ == "__main__":
    main()
