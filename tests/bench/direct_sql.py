"""Whether each statement that is written as SQL still earns it: python -m tests.bench.direct_sql"""

import os
import tempfile
import time
from copy import copy


def microseconds(query):
    """Of CPU, in the best of five rounds."""
    rounds = []
    for _ in range(5):
        start = time.process_time()
        for _ in range(100):
            query()
        rounds.append((time.process_time() - start) * 10_000)
    return min(rounds)


def main():
    from django.db.models import Q

    from accounts import keys, projects
    from accounts.models import ApiKey, Project
    from memory.core import access, changes, settings
    from memory.core.memories import notes, slots
    from memory.core.runs import receipts, storing
    from memory.core.similarity import pairs
    from memory.core.snapshot import scopes
    from memory.core.snapshot.authors import authors_of
    from memory.database.direct_sql import execute, insert, select
    from memory.models import Confirmation, Decision, Event, Memory, Scope
    from tests.factories import OrganizationFactory, add_many, make_key_actor, make_person

    admin = make_person(OrganizationFactory(), "admin")
    scope = settings.configure(admin, settings.create_project(admin, name="Shop"), max_memories=1_000)
    memory, key = add_many(admin, scope, 1_000)[0], make_key_actor(admin).key
    receipts.serve_briefing(agent := make_key_actor(admin), scope, run="a")
    events = Event.objects.values_list("subject", "subject_id")
    event, scope_row = Event.objects.last(), Scope.objects.filter(pk=scope.pk)
    event.pk = None
    queries = {
        "insert": (lambda: insert(Event, [event]), lambda: Event.objects.bulk_create([copy(event)])),
        "new version": (
            lambda: execute(changes._NEW_VERSION, scope.version, scope.last_batch, scope.pk),
            lambda: scope_row.update(version=scope.version, last_batch=scope.last_batch),
        ),
        "key": (
            lambda: keys.find_by_id(key.pk),
            lambda: ApiKey.objects.select_related("organization").get(pk=key.pk),
        ),
        "project": (
            lambda: projects.get_project(admin, "shop"),
            lambda: Project.objects.get(short_id="shop"),
        ),
        "scope": (lambda: access.organization_scope(admin), lambda: Scope.objects.get(project=None)),
        "lock": (
            lambda: changes._lock([scope]),
            lambda: list(Scope.objects.filter(pk__in=[scope.pk]).order_by("pk")),
        ),
        "known note": (
            lambda: notes._already_known([scope], Memory(content_key="new")),
            lambda: (
                list(Memory.objects.filter(scope__in=[scope], content_key="new")),
                Decision.objects.filter(scope__in=[scope], item="new", reason="learned").exists(),
            ),
        ),
        "slots": (lambda: slots.slots_used(scope), lambda: slots.active(scope, "manual").count()),
        "repeats": (
            lambda: slots.Repeats(scope, [memory]),
            lambda: list(scope.memories.filter(status="active", content_key__in=[memory.content_key])),
        ),
        "changes": (
            lambda: execute(scopes._CHANGED, scope.pk, 9),
            lambda: list(events.filter(scope=scope, scope_version__gt=9).distinct()),
        ),
        "authors": (
            lambda: authors_of([memory.pk]),
            lambda: list(
                Memory.objects.filter(pk__in=[memory.pk])
                .values_list("pk", "key", "key__maker")
                .union(
                    Confirmation.objects.filter(note__in=[memory.pk]).values_list("note", "key", "key__maker")
                )
            ),
        ),
        "pairs": (
            lambda: pairs._stored(scope, [str(memory.pk)]),
            lambda: list(scope.pairs.filter(Q(first=memory.pk) | Q(second=memory.pk)).values_list()),
        ),
        "latest run": (
            lambda: storing.latest_run(agent.key.pk, scope.pk, "a"),
            lambda: scope.runs.filter(key=agent.key, label="a").order_by("-started_at").first(),
        ),
        "changed rows": (
            lambda: select(Memory, "SELECT * FROM memory_memory WHERE id IN (%s)", memory.pk),
            lambda: list(Memory.objects.filter(pk__in=[memory.pk])),
        ),
    }
    for name, (direct, through_the_orm) in queries.items():
        print(f"{name:<14}SQL {microseconds(direct):4.0f} µs   ORM {microseconds(through_the_orm):4.0f} µs")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(CARRYOVER_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="config.settings")
        os.environ.pop("DATABASE_URL", None)
        from config import startup

        startup.prepare()
        main()
