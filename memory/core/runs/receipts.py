"""Receipts, which record each briefing and recall that an agent is served.

Each is stored in its run. The oldest runs are deleted when a key or a project has too many.
"""

import contextlib
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache, partial
from heapq import merge
from itertools import accumulate
from operator import attrgetter
from typing import Any
from uuid import UUID

from django.db import IntegrityError, OperationalError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from accounts.actor import Actor
from memory.common import limits
from memory.common.inputs import clean_choice, clean_line, clean_text, storable
from memory.common.refusals import NotFound
from memory.common.vocabulary import ReceiptKind, RunEvent
from memory.core.access import Need, by_id, require
from memory.core.briefing.composing import Briefing, compose
from memory.core.changes import in_chunks
from memory.core.recall.guards import RunRules
from memory.core.recall.seen import is_bare_id, read_seen
from memory.core.runs import shared_references
from memory.core.runs.counting import Counts
from memory.core.runs.covering import covering_groups
from memory.core.screening import clean_run, redact_secrets
from memory.core.storage import storage_problem
from memory.database import background_writes
from memory.database.direct_sql import execute, table_by_id
from memory.models import Receipt, References, Run, Scope, SharedReferences

# Requests wait while runs are deleted, so a larger surplus is left to the hourly sweep.
_MOST_DELETED_IN_A_REQUEST = 500
_MOST_CHANGES_NOTED = 20

# The latest run with a label, or else the run of the subagent with that label. Every receipt needs this
# query, and the ORM would take longer to build it than the database takes to answer it.
_LATEST_RUN = """
    SELECT id, receipt_count, counted FROM memory_run WHERE id = COALESCE(
        (SELECT id FROM memory_run WHERE key_id = %s AND scope_id = %s AND label = %s
         ORDER BY started_at DESC LIMIT 1),
        (SELECT part_of_id FROM memory_receipt WHERE key_id = %s AND scope_id = %s AND run = %s
         ORDER BY created_at DESC LIMIT 1)
    )
"""
_NOTE_SENT = """
    INSERT INTO memory_lastsent (memory_id, at) SELECT id, value FROM {} ORDER BY id
    ON CONFLICT (memory_id) DO UPDATE SET at = excluded.at
"""

# How many runs this worker has started since it last looked for surplus ones, by (scope, key or None).
_started: Counter[tuple[UUID, UUID | None]] = Counter()


def serve_briefing(
    actor: Actor,
    scope: Scope,
    *,
    task: str = "",
    stable: bool = False,
    is_delivered: bool = True,
    run: str = "",
    client: str = "",
    event: str = "",
    parent: str = "",
    branch: str = "",
    **asked: Any,
) -> Briefing:
    """A key's briefing leaves a receipt, unless it is the `stable` one that goes into a synced file.

    Nor does one that is not delivered, as for a HEAD request. `asked` is the rest of what `compose` takes.
    """
    task = clean_text(task, "task", limit=limits.QUERY_CHARS, required=False)
    task, task_warnings = redact_secrets(actor, task, "task")
    labels, warnings = clean_labels(actor, run=run, client=client, event=event, parent=parent)
    briefing = compose(actor, scope, task=task, stable=stable, **asked)
    plan, briefing = briefing.plan, replace(briefing, warnings=task_warnings + warnings)
    repository, covering = asked.get("repository", ""), {}
    if client:
        rules = RunRules.current(actor, scope, repository, asked.get("loaded", ()))
        briefing = replace(briefing, guards=list(rules.guards(read_seen(briefing.seen))))
        covering = covering_groups(rules.snapshot, rules.checkout)
    if stable or not (is_delivered and actor.is_agent):
        return briefing
    receipt_id, problems = leave_receipt(
        actor,
        scope,
        task=task,
        budget=plan.budget,
        tokens=briefing.tokens,
        included_count=len(plan.entries),
        omitted_count=plan.omitted_count,
        withheld_count=briefing.withheld,
        references=briefing.references,
        repository=repository,
        branch=branch,
        covering=covering,
        **labels,
    )
    return replace(briefing, receipt_id=receipt_id, warnings=[*briefing.warnings, *problems])


def clean_labels(
    actor: Actor, *, run: str, client: str, event: str, parent: str
) -> tuple[dict[str, str], list[str]]:
    """Validates the fields that identify a run, and redacts secrets in them. Also returns any warnings."""
    (run, warnings), (parent, _) = clean_run(actor, run), clean_run(actor, parent)
    client = clean_line(client, "client", limit=limits.CLIENT_CHARS, required=False)
    client = redact_secrets(actor, client, "client")[0][: limits.CLIENT_CHARS]
    event = event and clean_choice(event, "event", RunEvent).value
    return {"run": run, "client": client, "event": event, "parent": parent}, warnings


def leave_receipt(
    actor: Actor,
    scope: Scope,
    *,
    references: References,
    repository: str = "",
    branch: str = "",
    covering: Mapping[str, int] | None = None,
    **fields: Any,
) -> tuple[UUID | None, list[str]]:
    """Returns the receipt's id, or else a warning: an agent gets its text even if the database is full."""
    receipt = Receipt(scope=scope, key=actor.key, door=actor.door, **fields)
    receipt.repository = _as_name(actor, repository.partition(",")[0].partition("@")[0])
    receipt.branch, receipt.covering = _as_name(actor, branch), covering or {}
    try:
        store(receipt, references)
    except IntegrityError:
        raise NotFound("This project, or this key, has been deleted.") from None
    except OperationalError as error:
        return None, [f"This {receipt.kind} left no receipt. {storage_problem(error)}"]
    return receipt.pk, []


def _as_name(actor: Actor, text: str) -> str:
    """Makes a repository's or a branch's name safe to show. An odd name is no reason to refuse a run."""
    printable = "".join(filter(str.isprintable, text))
    return redact_secrets(actor, printable, "name")[0][: limits.RUN_CHARS].strip()


def note_covered_files(actor: Actor, scope: Scope, covering: Mapping[str, int], **labels: str) -> None:
    """Counts what covers the files of a recall that sent nothing, and so leaves no receipt."""
    step = Receipt(scope=scope, key=actor.key, kind=ReceiptKind.RECALL, tokens=0, **labels)
    step.covering, step.references = covering, References(entries=[])
    with contextlib.suppress(OperationalError, IntegrityError):
        background_writes.write(_store_covered_files, step.pk, step)


def _store_covered_files(batch: Sequence[Receipt]) -> None:
    counts = Counts()
    for step in batch:
        if run := _open_run(step):
            run_id, counted = run
            Run.objects.filter(pk=run_id).update(counted=counts.add(step, counted))
    counts.save()


def note_changed_commands(actor: Actor, scope: Scope, changed: Mapping[str, bool]) -> None:
    """Records, by the id of a guard's receipt, whether the stopped command was then changed."""
    for pk in list(filter(is_bare_id, changed))[-_MOST_CHANGES_NOTED:]:
        own = scope.receipts.filter(pk=pk, key=actor.key, kind=ReceiptKind.GUARD)
        with contextlib.suppress(OperationalError):
            background_writes.write(_store_changes, (pk, changed[pk]), (own, changed[pk]))


def _store_changes(batch: Sequence[tuple[QuerySet[Receipt], bool]]) -> None:
    counts = Counts()
    for found, is_changed in batch:
        for receipt in found.filter(event=RunEvent.COMMAND).select_for_update():
            # A hook may repeat its answer or take it back, so only the difference is counted.
            counts.on_day_of(receipt)["commands_changed"] += is_changed - bool(receipt.command_changed)
        found.update(command_changed=is_changed)
    counts.save()


def list_receipts(
    actor: Actor, scope: Scope, *, run: str = "", parent: str = "", kind: str = ""
) -> QuerySet[Receipt]:
    """Lists the receipts, newest first."""
    require(actor, scope, Need.READ)
    receipts = scope.receipts.select_related("key").order_by("-created_at")
    labels = {"run": run, "parent": parent}
    receipts = receipts.filter(
        **{name: storable(text, name).strip() for name, text in labels.items() if text}
    )
    return receipts.filter(kind=clean_choice(kind, "kind", ReceiptKind)) if kind else receipts


def get_receipt(actor: Actor, scope: Scope, ref: str) -> Receipt:
    return by_id(list_receipts(actor, scope), ref, "receipt")


def since_briefing(actor: Actor, scope: Scope, run: str) -> list[Receipt]:
    """The receipts of this key's run from its latest briefing on, oldest first."""
    require(actor, scope, Need.READ)
    waiting = _queued(actor.key.pk, scope.pk, run) if actor.key else []
    stored = (
        scope.receipts.filter(run=run, key=actor.key)
        .order_by("-created_at")
        .select_related("shared")
        .only("kind", "created_at", "shared__packed", "scope")
    )
    waiting.sort(key=attrgetter("created_at"), reverse=True)
    latest = stored[: limits.RECEIPTS_PER_RUN].iterator(50)
    # Keyed by id, because a receipt that was in the queue may be in the database too by now.
    found = {}
    for receipt in merge(waiting, latest, key=attrgetter("created_at"), reverse=True):
        found[receipt.pk] = receipt
        if receipt.kind == ReceiptKind.BRIEFING:
            break
    return list(found.values())[::-1]


def store(receipt: Receipt, references: References) -> None:
    """Stores the receipt now, or queues it if a long write holds the database."""
    receipt.shared_id = references.id_in(receipt.scope_id)
    receipt.references = references
    background_writes.write(_store_all, receipt.pk, receipt)


def _queued(key_id: UUID, scope_id: UUID, run: str) -> list[Receipt]:
    """The run's receipts that are still in this worker's queue."""
    waiting = background_writes.waiting(_store_all)
    return [each for each in waiting if (each.run, each.key_id, each.scope_id) == (run, key_id, scope_id)]


def _store_all(batch: Sequence[Receipt]) -> None:
    _note_use(batch)
    counts = Counts()
    unsaved: list[Receipt] = []
    new_runs: list[Run] = []
    for receipt in batch:
        # A receipt finds its run in the database, so the earlier receipts of that run have to be there.
        label = receipt.parent or receipt.run
        if label and any(label in (each.run, each.parent) for each in unsaved):
            _insert(new_runs, unsaved)
            new_runs, unsaved = [], []
        receipt.part_of_id, counted = _open_run(receipt) or (receipt.pk, b"")
        counted = counts.add(receipt, counted)
        if receipt.part_of_id == receipt.pk:
            new_runs.append(_run_started_by(receipt, counted))
        else:
            Run.objects.filter(pk=receipt.part_of_id).update(
                receipt_count=F("receipt_count") + 1,
                active_at=receipt.created_at,
                counted=counted,
                branch=receipt.branch or F("branch"),
            )
        unsaved.append(receipt)
    _insert(new_runs, unsaved)
    counts.save()
    for receipt in batch:
        if receipt.part_of_id == receipt.pk:
            _enforce_limits_sometimes(receipt.scope_id, receipt.key_id)
            _enforce_limits_sometimes(receipt.scope_id, None)


def _insert(runs: Sequence[Run], receipts: Sequence[Receipt]) -> None:
    Run.objects.bulk_create(runs)
    Receipt.objects.bulk_create(receipts)


def _open_run(receipt: Receipt) -> tuple[UUID, bytes] | None:
    """Locks the run that the receipt continues, and returns its id and `counted`, unless that run is full.

    A briefing that names no event or parent always starts a run, since a program may use one label for ever.
    """
    label = receipt.parent or receipt.run
    if not label or (receipt.kind == ReceiptKind.BRIEFING and not (receipt.event or receipt.parent)):
        return None
    lock = "FOR UPDATE" if connection.features.has_select_for_update else ""
    for run_id, size, counted in execute(_LATEST_RUN + lock, *(receipt.key_id, receipt.scope_id, label) * 2):
        if size < limits.RECEIPTS_PER_RUN:
            return UUID(str(run_id)), counted
    return None


def _run_started_by(receipt: Receipt, counted: bytes) -> Run:
    return Run(
        id=receipt.pk,
        scope_id=receipt.scope_id,
        key_id=receipt.key_id,
        label=receipt.parent or receipt.run,
        client=receipt.client,
        repository=receipt.repository,
        branch=receipt.branch,
        counted=counted,
        started_at=receipt.created_at,
        active_at=receipt.created_at,
    )


@lru_cache(maxsize=1_024)
def _noted(scope_id: UUID) -> dict[datetime, set[str | UUID]]:
    return {}


def _noted_in(scope_id: UUID, now: datetime) -> set[str | UUID]:
    """The ids of the memories and shared references that this worker has marked as used in this minute."""
    minutes, minute = _noted(scope_id), now.replace(second=0, microsecond=0)
    if minute not in minutes:
        minutes.clear()
    return minutes.setdefault(minute, set())


def _note_use(batch: Sequence[Receipt]) -> None:
    """Stores shared references and memories' "last sent" times, each at most once a minute."""
    now = timezone.now()
    shared: dict[UUID, SharedReferences] = {}
    sent: dict[str, str] = {}
    for receipt in batch:
        pk, references, noted = receipt.shared_id, receipt.references, _noted_in(receipt.scope_id, now)
        if pk in noted or pk in shared:
            continue
        memory_ids = [entry[0] for entry in references["entries"] if entry[0] not in noted]
        sent |= dict.fromkeys(memory_ids, str(connection.ops.adapt_datetimefield_value(receipt.created_at)))
        shared |= {row.pk: row for row in shared_references.rows_for(receipt, now)}
        # Wait for the commit, which can still fail, for example on a full disk.
        transaction.on_commit(partial(noted.update, [pk, *memory_ids]))
    if not shared:
        return
    # Rows are written in the order of their ids, so that two workers cannot deadlock.
    SharedReferences.objects.bulk_create(
        [shared[pk] for pk in sorted(shared)],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["used_at"],
    )
    if sent:
        execute(_NOTE_SENT.format(table_by_id("timestamptz")), json.dumps(sent))


def _limits(key_id: UUID | None) -> tuple[int, int]:
    """How many runs and receipts a project keeps of one key, or of all its keys if `key_id` is None."""
    if key_id:
        return limits.RUNS_PER_KEY, limits.RECEIPTS_PER_KEY
    return limits.RUNS_PER_PROJECT, limits.RECEIPTS_PER_PROJECT


def _enforce_limits_sometimes(scope_id: UUID, key_id: UUID | None) -> None:
    """Looking for surplus runs reads all of them, so it is done only after a number of new runs."""
    _started[scope_id, key_id] += 1
    if _started[scope_id, key_id] >= min(_limits(key_id)[0] // 20, 200):
        del _started[scope_id, key_id]
        if _drop_surplus_runs(scope_id, key_id, _MOST_DELETED_IN_A_REQUEST):
            shared_references.drop_unused(scope=scope_id)


def drop_surplus() -> None:
    """Deletes the runs that are past the limits, for every key and project."""
    keys = list(Run.objects.values_list("scope", "key").distinct())
    for scope_id, key_id in [*keys, *{(scope_id, None) for scope_id, _ in keys}]:
        _drop_surplus_runs(scope_id, key_id)
    shared_references.drop_unused()


def _drop_surplus_runs(scope_id: UUID, key_id: UUID | None, most: int | None = None) -> bool:
    """Deletes whole runs, keeping the most recently active. Returns whether there were any to delete."""
    most_runs, most_receipts = _limits(key_id)
    runs = Run.objects.filter(scope=scope_id).order_by("-active_at")
    runs = runs.filter(key=key_id) if key_id else runs
    totals = accumulate(runs.values_list("receipt_count", flat=True)[:most_runs])
    kept = next((n for n, total in enumerate(totals) if total > most_receipts), most_runs)
    surplus = list(runs.values_list("pk", flat=True)[kept:][:most])
    for ids in in_chunks(surplus):
        with transaction.atomic():
            # Lock them first, so that a receipt which is joining one is deleted too or starts a new run.
            locked = list(Run.objects.filter(pk__in=ids).select_for_update().values_list("pk", flat=True))
            Run.objects.filter(pk__in=locked).delete()
    return bool(surplus)
