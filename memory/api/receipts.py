"""The REST routes for receipts, which record what each run was sent, and for Insights."""

from typing import Annotated, Literal
from uuid import UUID

from ninja import Query

from accounts.actor import Actor
from memory.api.routing import route
from memory.common import knowledge_paths
from memory.common.limits import INSIGHT_DAYS, INSIGHT_DAYS_KEPT, OMITTED_IDS
from memory.common.vocabulary import ReceiptKind, RunEvent
from memory.core.briefing.plan import Plan
from memory.core.recall.plan import NoticeKind, RecallPlan, Sent
from memory.core.runs import insights, receipts
from memory.core.runs.replay import replay, shown_receipt, text_of
from memory.core.snapshot.entry import UNMARKED, DocumentKind, Entry
from memory.models import Scope
from memory.wire.inputs import (
    Page,
    Params,
)
from memory.wire.memories import Marked
from memory.wire.values import (
    Budget,
    IdPrefix,
    OrNull,
    Reply,
    Run,
    ScopeOf,
    SourceOf,
    Time,
    at,
    doc,
    one_of,
    via,
)


class ReceiptJson(Reply):
    id: UUID
    created_at: Time
    key: Annotated[str, doc("The name of the key that was served."), at("key.name")]
    door: str
    run: Run
    kind: Annotated[str, one_of(ReceiptKind)]
    client: Annotated[OrNull, doc("The client's name, if it gave one.")]
    event: Annotated[OrNull, doc(f"What made a hook ask: {', '.join(RunEvent)}.")]
    parent: Annotated[OrNull, doc("For a subagent: its parent's `run`.")]
    command_changed: Annotated[bool | None, doc("After a guard: the agent ran a different command.")]
    task: str
    budget: Budget
    tokens: int
    included_count: int
    omitted_count: Annotated[int, doc("Memories and notes for which the budget had no room.")]
    held_count: Annotated[
        int,
        doc("Notes that were left out because they were held, flagged or another author's."),
        at("withheld_count"),
    ]


class MemoryAtVersion(Reply):
    id: UUID
    version: int
    title: str
    scope: Annotated[ScopeOf, at("organization")]
    source: Annotated[SourceOf, at("learned")]


class Why(Reply):
    reason: Annotated[str, one_of(["briefing", "match", "edit"], "`edit`: it changed after the run had it.")]
    words: Annotated[list[str], doc("Its own words that matched the prompt or a file's path.")]
    pattern: Annotated[str | None, doc("The one of its `paths` that covered a file.")]


_BRIEFED = Why(reason="briefing", words=[], pattern=None)


class SentText(Marked):
    mark: Annotated[
        str | None,
        doc("The first of `marks`."),
        at("marks.kinds"),
        via(lambda kinds: next(iter(kinds), None)),
    ]
    why: Why


class SentMemory(SentText, MemoryAtVersion):
    part: Annotated[bool, doc("Recall sent only some of it.")]


class OmittedMemory(MemoryAtVersion):
    reason: Literal["budget"] = "budget"


class SentFile(SentText):
    path: str
    scope: Annotated[ScopeOf, at("organization")]
    version: int
    cut: Annotated[bool, doc("Only a part of it was sent, or none.")]


class NoticeJson(Reply):
    id: UUID
    change: Annotated[str, one_of(NoticeKind)]


class ReceiptDetails(ReceiptJson):
    text: str
    memories: list[SentMemory]
    files: list[SentFile]
    omitted: Annotated[list[OmittedMemory], doc(maxItems=OMITTED_IDS)]
    notices: Annotated[list[NoticeJson], doc("What a recall said had changed since the run was sent it.")]


def _briefing_details(receipt: object, plan: Plan) -> ReceiptDetails:
    memories = [
        SentMemory.of(e, part=bool(e.spans), marks=plan.marks.get(e.id, UNMARKED), why=_BRIEFED)
        for e in plan.entries
    ]
    files = [
        SentFile.of(
            excerpt.document,
            path=knowledge_paths.always_loaded_path(excerpt.document.kind),
            organization=excerpt.document.kind == DocumentKind.ORGANIZATION_RULES,
            cut=excerpt.is_cut,
            marks=plan.marks.get(excerpt.document.id, UNMARKED),
            why=_BRIEFED,
        )
        for excerpt in plan.documents
    ]
    return ReceiptDetails.of(
        receipt, text=text_of(plan), memories=memories, files=files, omitted=plan.omitted, notices=[]
    )


def _recall_details(receipt: object, plan: RecallPlan) -> ReceiptDetails:
    memories, files = [], []
    for sent in plan.sent:
        marks, why = plan.marks.get(sent.source.id, UNMARKED), _why(sent)
        if isinstance(sent.source, Entry):
            memories.append(SentMemory.of(sent.source, part=not sent.is_whole, marks=marks, why=why))
        else:
            files.append(SentFile.of(sent.source, cut=True, marks=marks, why=why))
    text = text_of(plan)
    return ReceiptDetails.of(
        receipt, text=text, memories=memories, files=files, omitted=[], notices=plan.notices
    )


def _why(sent: Sent) -> Why:
    return Why(
        reason="edit" if sent.is_edit else "match", words=sent.matched_words, pattern=sent.matched_pattern
    )


class MemoryUseJson(Reply):
    id: UUID
    title: str
    runs: int


class InsightsJson(Reply):
    runs: Annotated[int, at("total.runs")]
    people: Annotated[int, doc("Service keys are not counted."), at("total.people")]
    tokens_per_run: Annotated[int, at("total.tokens_per_run")]
    guards_fired: Annotated[int, at("total.guards")]
    notes_learned: int
    notes_approved: int
    most_sent: list[MemoryUseJson]
    never_sent: list[MemoryUseJson]


class ReceiptList(Reply):
    receipts: list[ReceiptJson]
    count: int


class ReceiptReply(Reply):
    receipt: ReceiptDetails


class ReceiptFilters(Page):
    run: Run = ""
    parent: Annotated[Run, doc("Those of this run's subagents.")] = ""
    kind: Annotated[str, one_of(ReceiptKind)] | None = None


class Period(Params):
    days: Annotated[int, doc(minimum=1, maximum=INSIGHT_DAYS_KEPT)] = INSIGHT_DAYS


@route("GET", "/insights")
def get_insights(actor: Actor, scope: Scope, period: Query[Period]) -> InsightsJson:
    """How much the project's memory was used. The figures outlast the receipts."""
    return InsightsJson.of(insights.insights(actor, scope, period.days))


@route("GET", "/receipts")
def list_receipts(actor: Actor, scope: Scope, filters: Query[ReceiptFilters]) -> ReceiptList:
    """Lists briefings and recalls sent, newest first. Labels must match exactly. `count` is the total."""
    matches = receipts.list_receipts(
        actor, scope, run=filters.run, parent=filters.parent, kind=filters.kind or ""
    )
    page = [shown_receipt(actor, receipt) for receipt in matches[filters.offset :][: filters.limit]]
    return ReceiptList.of(receipts=page, count=matches.count())


@route("GET", "/receipts/{id}")
def get_receipt(actor: Actor, scope: Scope, id: IdPrefix) -> ReceiptReply:
    """What was sent, at the versions sent, and what was left out.

    Text that is trashed or held, or that another author's agent wrote, reads `[withheld]`.
    """
    receipt = shown_receipt(actor, receipts.get_receipt(actor, scope, id))
    plan = replay(actor, receipt)
    details = _briefing_details(receipt, plan) if isinstance(plan, Plan) else _recall_details(receipt, plan)
    return ReceiptReply(receipt=details)
