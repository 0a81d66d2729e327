"""Serving a briefing, and the receipt that this leaves."""

from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from uuid import UUID

from django.db import IntegrityError, OperationalError, transaction
from django.db.models import QuerySet

from accounts.actor import Actor, Door
from accounts.inputs import clean_text, storable
from accounts.models import ApiKey
from accounts.refusals import NotFound
from memory.core.access import Need, by_id, require
from memory.core.briefings.composing import Briefing, compose
from memory.core.briefings.replay import references
from memory.core.index import SCOPES_A_WORKER
from memory.core.screening import clean_run, redact_secrets
from memory.core.storage import storage_problem
from memory.models import LastSent, Receipt, Scope
from memory.rules import limits


def serve_briefing(
    actor: Actor,
    scope: Scope,
    *,
    budget: int | None = None,
    task: str = "",
    run: str = "",
    stable: bool = False,
) -> Briefing:
    """A key's briefing leaves a receipt, unless it is the `stable` one that goes into a synced file."""
    task = clean_text(task, "task", limit=limits.QUERY_CHARS, required=False)
    task, task_warnings = redact_secrets(actor, task, "task")
    run, run_warnings = clean_run(actor, run)
    briefing = compose(actor, scope, budget=budget, task=task, stable=stable)
    briefing = replace(briefing, warnings=task_warnings + run_warnings)
    if stable or actor.key is None:
        return briefing
    try:
        receipt = _leave_receipt(actor.key, actor.door, scope, briefing, task=task, run=run)
    except IntegrityError:
        raise NotFound("This project, or this key, has been deleted.") from None
    except OperationalError as error:
        warning = f"This briefing left no receipt. {storage_problem(error)}"
        return replace(briefing, warnings=[*briefing.warnings, warning])
    return replace(briefing, receipt_id=receipt.pk)


def _leave_receipt(
    key: ApiKey, door: Door, scope: Scope, briefing: Briefing, *, task: str, run: str
) -> Receipt:
    plan = briefing.plan
    with transaction.atomic():
        receipt = Receipt.objects.create(
            scope=scope,
            key=key,
            door=door,
            run=run,
            task=task,
            budget=plan.budget,
            tokens=briefing.tokens,
            included_count=len(plan.entries),
            omitted_count=plan.omitted_count,
            withheld_count=briefing.withheld,
            references=references(plan),
        )
        drop_surplus_receipts(key.pk, scope.pk)
        noted = _noted(scope.pk, receipt.created_at.replace(second=0, microsecond=0))
        due = {entry.id for entry in plan.entries} - noted
        _note_sent(due, receipt.created_at)
    # Only now, since the commit is where a full disk shows.
    noted.update(due)
    return receipt


def drop_surplus_receipts(key_id: UUID, scope_id: UUID) -> None:
    own = Receipt.objects.filter(key=key_id, scope=scope_id).order_by("-created_at")
    Receipt.objects.filter(pk__in=own.values("pk")[limits.RECEIPTS_PER_KEY :]).delete()


@lru_cache(maxsize=SCOPES_A_WORKER)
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


def list_receipts(actor: Actor, scope: Scope, *, run: str = "") -> QuerySet[Receipt]:
    """Newest first."""
    require(actor, scope, Need.READ)
    receipts = scope.receipts.select_related("key").defer("references").order_by("-created_at")
    return receipts.filter(run=storable(run, "run").strip()) if run else receipts


def get_receipt(actor: Actor, scope: Scope, ref: str) -> Receipt:
    return by_id(list_receipts(actor, scope).defer(None), ref, "receipt")


def previous_receipt(actor: Actor, receipt: Receipt) -> Receipt | None:
    """The one that the same key got before this one."""
    earlier = list_receipts(actor, receipt.scope).filter(created_at__lt=receipt.created_at)
    return earlier.filter(key=receipt.key).first()
