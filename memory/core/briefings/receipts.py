"""Serving a briefing, and the receipts that briefings and recalls leave."""

from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from itertools import accumulate
from typing import Any
from uuid import UUID

from django.db import IntegrityError, OperationalError, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce

from accounts.actor import Actor
from accounts.inputs import clean_choice, clean_line, clean_text, storable
from accounts.refusals import NotFound
from memory.core.access import Need, by_id, require
from memory.core.briefings.composing import Briefing, compose
from memory.core.changes import in_chunks
from memory.core.screening import clean_run, redact_secrets
from memory.core.storage import storage_problem
from memory.models import LastSent, Receipt, Scope
from memory.rules import limits
from memory.rules.vocabulary import ReceiptKind, RunEvent


def serve_briefing(
    actor: Actor,
    scope: Scope,
    *,
    task: str = "",
    stable: bool = False,
    run: str = "",
    client: str = "",
    event: str = "",
    parent: str = "",
    **asked: Any,
) -> Briefing:
    """A key's briefing leaves a receipt, unless it is the `stable` one that goes into a synced file.

    `asked` is the rest of what `compose` takes.
    """
    task = clean_text(task, "task", limit=limits.QUERY_CHARS, required=False)
    task, task_warnings = redact_secrets(actor, task, "task")
    labels, warnings = clean_labels(actor, run=run, client=client, event=event, parent=parent)
    briefing = compose(actor, scope, task=task, stable=stable, **asked)
    plan, briefing = briefing.plan, replace(briefing, warnings=task_warnings + warnings)
    if stable or not actor.is_agent:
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
        **labels,
    )
    return replace(briefing, receipt_id=receipt_id, warnings=[*briefing.warnings, *problems])


def clean_labels(
    actor: Actor, *, run: str, client: str, event: str, parent: str
) -> tuple[dict[str, str], list[str]]:
    """What a caller says of its run, and warnings about it."""
    (run, warnings), (parent, _) = clean_run(actor, run), clean_run(actor, parent)
    client = clean_line(client, "client", limit=limits.CLIENT_CHARS, required=False)
    client = redact_secrets(actor, client, "client")[0][: limits.CLIENT_CHARS]
    event = event and clean_choice(event, "event", RunEvent).value
    return {"run": run, "client": client, "event": event, "parent": parent}, warnings


def leave_receipt(actor: Actor, scope: Scope, **fields: Any) -> tuple[UUID | None, list[str]]:
    """Its id, or else a warning: an agent gets its text even when the database takes no write."""
    receipt = Receipt(scope=scope, key=actor.key, door=actor.door, **fields)
    noted = _noted(scope.pk, receipt.created_at.replace(second=0, microsecond=0))
    due = {entry[0] for entry in receipt.references["entries"]} - noted
    try:
        with transaction.atomic():
            receipt.first_id = _join_run(receipt)
            receipt.save(force_insert=True)
            if not receipt.first_id:
                drop_surplus_runs(receipt.key_id, scope.pk)
            _note_sent(due, receipt.created_at)
    except IntegrityError:
        raise NotFound("This project, or this key, has been deleted.") from None
    except OperationalError as error:
        return None, [f"This {receipt.kind} left no receipt. {storage_problem(error)}"]
    # Only now, since the commit is where a full disk shows.
    noted.update(due)
    return receipt.pk, []


def _join_run(receipt: Receipt) -> UUID | None:
    """Counts it into the run that it continues, and gives that run's id. After a full run, a new one starts.

    A briefing that names no event or parent always starts a run, since a program may use one label for ever.
    """
    label = receipt.parent or receipt.run
    if not label or (receipt.kind == ReceiptKind.BRIEFING and not (receipt.event or receipt.parent)):
        return None
    own = Receipt.objects.filter(key=receipt.key_id, scope=receipt.scope_id)
    latest = own.filter(run=label).order_by("-created_at").values_list(Coalesce("first", "pk"), flat=True)
    run_id: UUID | None = latest.first()

    def joins(pk: UUID) -> bool:
        with_room = own.filter(pk=pk, run_size__lt=limits.RECEIPTS_PER_RUN)
        return bool(with_room.update(run_size=F("run_size") + 1, run_active_at=receipt.created_at))

    if run_id and joins(run_id):
        return run_id
    # A subagent's receipt may be the run's first.
    begun = own.filter(first=None, parent=label).order_by("-run_active_at")
    run_id = begun.values_list("pk", flat=True).first()
    return run_id if run_id and joins(run_id) else None


def drop_surplus_runs(key_id: UUID, scope_id: UUID) -> None:
    """Whole runs go, the longest idle first."""
    runs = Receipt.objects.filter(key=key_id, scope=scope_id, first=None).order_by("-run_active_at")
    totals = accumulate(runs.values_list("run_size", flat=True)[: limits.RUNS_PER_KEY])
    kept = next((n for n, total in enumerate(totals) if total > limits.RECEIPTS_PER_KEY), limits.RUNS_PER_KEY)
    for ids in in_chunks(list(runs.values_list("pk", flat=True)[kept:])):
        with transaction.atomic():
            # In this order, a receipt that is joining one of them either goes too or starts a new run.
            Receipt.objects.filter(pk__in=ids).delete()
            Receipt.objects.filter(first__in=ids).delete()


@lru_cache(maxsize=1_024)
def _noted(scope_id: UUID, minute: datetime) -> set[str]:
    """What this worker has already marked as sent in that minute, and need not write again."""
    return set()


def _note_sent(due: set[str], now: datetime) -> None:
    # Sorted, so that two of these cannot wait for each other's rows.
    LastSent.objects.bulk_create(
        [LastSent(memory_id=memory_id, at=now) for memory_id in sorted(due)],
        update_conflicts=True,
        update_fields=["at"],
        unique_fields=["memory"],
    )


def list_receipts(
    actor: Actor, scope: Scope, *, run: str = "", parent: str = "", kind: str = ""
) -> QuerySet[Receipt]:
    """Newest first."""
    require(actor, scope, Need.READ)
    receipts = scope.receipts.select_related("key").defer("references").order_by("-created_at")
    labels = {"run": run, "parent": parent}
    receipts = receipts.filter(
        **{name: storable(text, name).strip() for name, text in labels.items() if text}
    )
    return receipts.filter(kind=clean_choice(kind, "kind", ReceiptKind)) if kind else receipts


def get_receipt(actor: Actor, scope: Scope, ref: str) -> Receipt:
    return by_id(list_receipts(actor, scope).defer(None), ref, "receipt")


def since_briefing(actor: Actor, scope: Scope, run: str) -> list[Receipt]:
    """What this key's run has been sent, oldest first. A new briefing starts it afresh."""
    require(actor, scope, Need.READ)
    latest = (
        scope.receipts.filter(run=run, key=actor.key)
        .order_by("-created_at")
        .only("kind", "references", "scope")
    )
    found = []
    for receipt in latest[: limits.RECEIPTS_PER_RUN].iterator(50):
        found.append(receipt)
        if receipt.kind == ReceiptKind.BRIEFING:
            break
    return found[::-1]
