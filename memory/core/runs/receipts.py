"""Serves a briefing to an agent, and writes and reads the receipts of briefings and recalls."""

from dataclasses import replace
from heapq import merge
from operator import attrgetter
from typing import Any
from uuid import UUID

from django.db import IntegrityError, OperationalError
from django.db.models import QuerySet

from accounts.actor import Actor
from memory.common import limits
from memory.common.inputs import clean_choice, clean_line, clean_text, storable
from memory.common.refusals import NotFound
from memory.common.vocabulary import ReceiptKind, RunEvent
from memory.core.access import Need, by_id, require
from memory.core.briefing.composing import Briefing, compose
from memory.core.runs import storing
from memory.core.screening import clean_run, redact_secrets
from memory.core.storage import storage_problem
from memory.models import Receipt, Scope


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
    """Validates the fields that identify a run, and redacts secrets in them. Also returns any warnings."""
    (run, warnings), (parent, _) = clean_run(actor, run), clean_run(actor, parent)
    client = clean_line(client, "client", limit=limits.CLIENT_CHARS, required=False)
    client = redact_secrets(actor, client, "client")[0][: limits.CLIENT_CHARS]
    event = event and clean_choice(event, "event", RunEvent).value
    return {"run": run, "client": client, "event": event, "parent": parent}, warnings


def leave_receipt(
    actor: Actor, scope: Scope, *, references: storing.References, **fields: Any
) -> tuple[UUID | None, list[str]]:
    """Returns the receipt's id, or else a warning: an agent gets its text even if the database is full."""
    receipt = Receipt(scope=scope, key=actor.key, door=actor.door, **fields)
    try:
        storing.store(receipt, references)
    except IntegrityError:
        raise NotFound("This project, or this key, has been deleted.") from None
    except OperationalError as error:
        return None, [f"This {receipt.kind} left no receipt. {storage_problem(error)}"]
    return receipt.pk, []


def list_receipts(
    actor: Actor, scope: Scope, *, run: str = "", parent: str = "", kind: str = ""
) -> QuerySet[Receipt]:
    """Newest first."""
    require(actor, scope, Need.READ)
    receipts = scope.receipts.select_related("key").defer("own_references").order_by("-created_at")
    labels = {"run": run, "parent": parent}
    receipts = receipts.filter(
        **{name: storable(text, name).strip() for name, text in labels.items() if text}
    )
    return receipts.filter(kind=clean_choice(kind, "kind", ReceiptKind)) if kind else receipts


def get_receipt(actor: Actor, scope: Scope, ref: str) -> Receipt:
    return by_id(list_receipts(actor, scope).defer(None), ref, "receipt")


def since_briefing(actor: Actor, scope: Scope, run: str) -> list[Receipt]:
    """The receipts of this key's run from its latest briefing on, oldest first."""
    require(actor, scope, Need.READ)
    waiting = storing.waiting(actor.key.pk, scope.pk, run) if actor.key else []
    stored = (
        scope.receipts.filter(run=run, key=actor.key)
        .order_by("-created_at")
        .select_related("shared")
        .only("kind", "created_at", "own_references", "shared__references", "scope")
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
