from typing import Annotated, Literal
from uuid import UUID

from memory.rules import paths
from memory.rules.briefing import DocumentKind, render
from memory.rules.limits import OMITTED_IDS
from memory.wire.replies import Reply, at, via
from memory.wire.values import Budget, Run, ScopeOf, SourceOf, Time, stated


class ReceiptJson(Reply):
    id: UUID
    created_at: Time
    key: Annotated[str, stated("The name of the key that was served."), at("key.name")]
    door: str
    run: Run
    task: str
    budget: Budget
    tokens: int
    included_count: int
    omitted_count: Annotated[int, stated("Memories and notes for which the budget had no room.")]
    held_count: Annotated[
        int, stated("Notes that were left out because they were held for review."), at("withheld_count")
    ]


class MemoryAtVersion(Reply):
    id: UUID
    version: int
    title: str
    scope: Annotated[ScopeOf, at("organization")]
    source: Annotated[SourceOf, at("learned")]


class OmittedMemory(MemoryAtVersion):
    reason: Literal["budget"] = "budget"


class SentFile(Reply):
    path: Annotated[
        str,
        at("document.kind"),
        via(lambda kind: paths.CONTEXT if kind == DocumentKind.CONTEXT else paths.RULES),
    ]
    scope: Annotated[ScopeOf, at("document.kind"), via(lambda kind: kind == DocumentKind.ORGANIZATION_RULES)]
    version: Annotated[int, at("document.version")]
    cut: Annotated[bool, stated("The budget had room for only a part of it, or for none."), at("is_cut")]


class ReceiptDetails(ReceiptJson):
    text: Annotated[str, at("plan"), via(render)]
    memories: Annotated[list[MemoryAtVersion], at("plan.entries")]
    files: Annotated[list[SentFile], at("plan.documents")]
    omitted: Annotated[list[OmittedMemory], stated(maxItems=OMITTED_IDS), at("plan.omitted")]


class ReceiptList(Reply):
    receipts: list[ReceiptJson]
    count: int


class ReceiptReply(Reply):
    receipt: ReceiptDetails
