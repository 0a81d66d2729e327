"""Insights beside the Memory tab, in a project with 300,000 receipts: python -m tests.bench.insights"""

import json
import logging
import os
import random
import statistics
import tempfile
import time
import zlib
from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace
from uuid import uuid4

MEMORIES, PEOPLE, RUNS, STEPS, DAYS = 700, 200, 20_000, 15, 30


def fill(scope, agents, memories):
    """Each run gets a briefing of 40 memories, and recalls of 3."""
    from django.db import connection, transaction
    from django.utils import timezone

    from memory.models import Receipt, Run, SharedReferences

    chance, now = random.Random(0), timezone.now()

    def shared(count):
        # In the format that the upgrade reads.
        entries = [[str(each.pk), 1] for each in chance.sample(memories, count)]
        packed = zlib.compress(json.dumps({"entries": entries}).encode())
        return SharedReferences.objects.create(id=uuid4(), scope=scope, used_at=now, packed=packed)

    counts = dict.fromkeys(["budget", "tokens", "included_count", "omitted_count", "withheld_count"], 300)
    with transaction.atomic(), connection.cursor() as cursor:
        briefing, runs = shared(40), []
        for _ in range(RUNS):
            at, key = now - timedelta(chance.random() * (DAYS - 1)), chance.choice(agents).key
            runs.append(Run(id=uuid4(), scope=scope, key=key, started_at=at, active_at=at))
        Run.objects.bulk_create(runs)
        Receipt.objects.bulk_create(
            Receipt(
                run.pk, scope.pk, run.key_id, run.pk, shared=briefing, created_at=run.started_at, **counts
            )
            for run in runs
        )
        # SQL copies each briefing's receipt, which is far quicker than building models.
        columns = ", ".join(f.column for f in Receipt._meta.fields if f.name not in ("id", "kind", "shared"))
        recalls = [shared(3).pk.hex for _ in range(500)]
        cursor.executemany(
            f"INSERT INTO memory_receipt (id, kind, shared_id, {columns}) "
            f"SELECT %s, 'recall', %s, {columns} FROM memory_receipt WHERE id = %s",
            [(uuid4().hex, chance.choice(recalls), run.pk.hex) for run in runs for _ in range(STEPS - 1)],
        )


def cpu_ms(call, times):
    def once():
        start = time.process_time()
        call()
        return (time.process_time() - start) * 1_000

    return statistics.median(once() for _ in range(times))


def main():
    from django.apps import apps
    from django.db import connection, transaction
    from django.test import Client

    from memory.core import settings
    from memory.web.scopes import scope_url
    from tests.factories import OrganizationFactory, add_many, make_key_actor, make_person

    logging.disable(logging.INFO)
    admin = make_person(OrganizationFactory(), "admin")
    scope = settings.configure(admin, settings.create_project(admin, name="Shop"), max_memories=MEMORIES)
    memories = add_many(admin, scope, MEMORIES)
    people = [make_person(admin.organization) for _ in range(PEOPLE)]
    fill(scope, [make_key_actor(person, "agent", scope.project) for person in people], memories)
    count = transaction.atomic(import_module("memory.migrations.0021_insights").count_receipts)
    upgrade = cpu_ms(lambda: count(apps, SimpleNamespace(connection=connection)), 1)
    print(f"The upgrade counted {scope.receipts.count():,} receipts in {upgrade / 1_000:.0f} s of CPU.")
    browser = Client(SERVER_NAME="localhost")
    browser.force_login(admin.user)

    def load(name):
        assert browser.get(scope_url(scope, name)).status_code == 200

    tab, page = cpu_ms(lambda: load("list"), 11), cpu_ms(lambda: load("insights"), 11)
    print(f"Memory tab {tab:.0f} ms, Insights {page:.0f} ms of CPU: {page / tab:.2f} times, target 2")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(CARRYOVER_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="config.settings")
        os.environ.pop("DATABASE_URL", None)
        from config import startup

        startup.prepare()
        main()
