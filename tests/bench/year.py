"""What a year of use leaves in the database, and Activity after it: python -m tests.bench.year FOLDER

For PostgreSQL, put `python -m tests.postgres` in front.
"""

import random
import statistics
import time
import uuid
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path
from unittest import mock

import click

from tests.bench import real_text
from tests.bench.in_process import empty_installation

MEMORIES, PEOPLE, RUNS_A_REPORT, EVENTS = 500, 20, 20, 100_000
LARGEST_PARTS = 20
# A server cleans up every hour. Every other day gives nearly the same size in less time.
RUNS_A_SWEEP = 100
BETWEEN_RUNS = timedelta(days=365) / 20_000


class Clock(datetime):
    """Django's clock, moved forward. Counts are kept by day, so a year's runs have to span a year."""

    ahead = timedelta()

    @classmethod
    def now(cls, tz=None):
        return datetime.now(tz) + cls.ahead


def use(admin, scope, runs):
    """Every run gets a briefing, half of them for a task. Some leave a flag, a finding and a note."""
    from memory.core.findings.reports import decide_finding, report_finding
    from memory.core.memories.notes import remember
    from memory.core.retention import sweep
    from memory.core.review.decisions import decide
    from memory.core.review.flags import flag_memory
    from memory.core.review.items import Verdict
    from memory.core.review.queue import review_queue
    from memory.core.runs.receipts import serve_briefing
    from tests.factories import make_key_actor, make_person

    agents = [make_key_actor(make_person(admin.organization), "agent", scope.project) for _ in range(PEOPLE)]
    chance, memories = random.Random(0), list(scope.memories.all())
    for number in range(runs):
        Clock.ahead += BETWEEN_RUNS
        agent, run = chance.choice(agents), str(uuid.uuid4())
        if number % 2:
            serve_briefing(agent, scope, run=run, task=chance.choice(memories).title, budget=9_000)
        else:
            serve_briefing(agent, scope, run=run, client="claude-code", event="start", recall=True)
        if number % RUNS_A_SWEEP == 0:
            sweep()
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
    """The size of the database, and of each table and index in it."""
    from django.db import connection

    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT relname, pg_table_size(oid) FROM pg_class WHERE relname !~ '^(pg|sql)_'")
            whole = "SELECT pg_database_size(current_database())"
        else:
            cursor.execute("SELECT name, SUM(pgsize) FROM dbstat GROUP BY name")
            whole = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        parts = Counter(dict(cursor.fetchall()))
        cursor.execute(whole)
        return cursor.fetchone()[0], parts


def move_by_a_key(admin, scope):
    """Exports the project through REST, and imports the file into an empty project."""
    from django.core.files.uploadedfile import SimpleUploadedFile
    from django.test import Client

    from tests.factories import make_token, new_scope

    target = new_scope(admin)
    key = Client(headers={"Authorization": f"Bearer {make_token(admin)}"})
    export = key.get(f"/api/v1/projects/{scope.project_id}/export").getvalue()
    upload = {"file": SimpleUploadedFile("year.json", export)}
    reply = key.post(f"/api/v1/projects/{target.project_id}/import", upload)
    click.echo(f"Importing the export of {len(export) / 1e6:.1f} MB by a key gives {reply.status_code}.")
    for rows in ("memories", "flags", "findings"):
        click.echo(f"{getattr(target, rows).count():8,} of {getattr(scope, rows).count():,} {rows} arrived")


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
    with empty_installation(), mock.patch("django.utils.timezone.datetime", Clock):
        from memory.core.transfer.importing.imports import ImportRequest, run_import
        from tests.factories import OrganizationFactory, make_person, new_scope

        admin = make_person(OrganizationFactory(), "admin")
        scope = new_scope(admin, max_memories=2 * MEMORIES)
        run_import(admin, scope, ImportRequest(real_text.checkout(real_text.read_folder(folder), MEMORIES)))
        before, parts_before = stored_bytes()
        use(admin, scope, runs)
        after, parts = stored_bytes()
        click.echo(f"{runs:,} runs took the database from {before / 1e6:.1f} MB to {after / 1e6:.1f} MB.")
        for name, size in (parts - parts_before).most_common(LARGEST_PARTS):
            click.echo(f"{size / 1e6:8.2f} MB  {name}")
        move_by_a_key(admin, scope)
        time_activity(admin, scope)


if __name__ == "__main__":
    main()
