"""Leaves a receipt for each briefing and recall that an agent is served, and looks receipts up."""

import contextlib
from collections.abc import Mapping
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
from memory.core.recall.guards import RunRules
from memory.core.recall.seen import is_bare_id, read_seen
from memory.core.runs import storing
from memory.core.runs.covering import covering_groups
from memory.core.screening import clean_run, redact_secrets
from memory.core.storage import storage_problem
from memory.database import background_writes
from memory.models import Receipt, References, Scope

_MOST_CHANGES_NOTED = 20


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
) -> tuple[dict[str, Any], list[str]]:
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
    wait: bool = True,
    **fields: Any,
) -> tuple[UUID | None, list[str]]:
    """Returns the receipt's id, or else a warning: an agent gets its text even if the database is full.

    Without `wait`, the receipt is stored a moment later, together with others, which takes much less work.
    """
    receipt = Receipt(scope=scope, key=actor.key, door=actor.door, **fields)
    receipt.repository = _as_name(actor, repository.partition(",")[0].partition("@")[0])
    receipt.branch, receipt.covering = _as_name(actor, branch), covering or {}
    receipt.references, receipt.shared_id = references, references.id_in(scope.pk)
    try:
        background_writes.write(storing.store_receipts, receipt.pk, receipt, wait=wait)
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
    with contextlib.suppress(OperationalError):
        background_writes.write(storing.count_without_storing, step.pk, step, wait=False)


def note_changed_commands(actor: Actor, scope: Scope, changed: Mapping[str, bool]) -> None:
    """Records, by the id of a guard's receipt, whether the stopped command was then changed."""
    for pk in list(filter(is_bare_id, changed))[-_MOST_CHANGES_NOTED:]:
        own = scope.receipts.filter(pk=pk, key=actor.key, kind=ReceiptKind.GUARD)
        with contextlib.suppress(OperationalError):
            background_writes.write(storing.store_changed_commands, (pk, changed[pk]), (own, changed[pk]))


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
    queued = background_writes.waiting(storing.store_receipts)
    waiting = [each for each in queued if each.run == run and (each.key, each.scope) == (actor.key, scope)]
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
