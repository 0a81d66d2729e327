from typing import Annotated, Literal

from django.db.models import QuerySet
from typing_extensions import TypedDict

from memory.models import Receipt
from memory.rules import paths
from memory.rules.briefing import DocumentKind, Entry, Excerpt, Plan, render
from memory.rules.limits import OMITTED_IDS
from memory.rules.vocabulary import Source
from memory.wire.values import Budget, Id, Run, ScopeName, SourceName, Time, stated, time


class ReceiptJson(TypedDict):
    id: Id
    createdAt: Time
    key: Annotated[str, stated("The name of the key that was served.")]
    door: str
    run: Run
    task: str
    budget: Budget
    tokens: int
    includedCount: int
    omittedCount: Annotated[int, stated("Memories and notes for which the budget had no room.")]
    heldCount: Annotated[int, stated("Notes that were left out because they were held for review.")]


class MemoryAtVersion(TypedDict):
    id: Id
    version: int
    title: str
    scope: ScopeName
    source: SourceName


class OmittedMemory(MemoryAtVersion):
    reason: Literal["budget"]


class SentFile(TypedDict):
    path: str
    scope: ScopeName
    version: int
    cut: Annotated[bool, stated("The budget had room for only a part of it, or for none.")]


class ReceiptDetails(ReceiptJson):
    text: str
    memories: list[MemoryAtVersion]
    files: list[SentFile]
    omitted: Annotated[list[OmittedMemory], stated(maxItems=OMITTED_IDS)]


class ReceiptList(TypedDict):
    receipts: list[ReceiptJson]
    count: int


class ReceiptReply(TypedDict):
    receipt: ReceiptDetails


def receipt_json(receipt: Receipt) -> ReceiptJson:
    return {
        "id": str(receipt.pk),
        "createdAt": time(receipt.created_at),
        "key": receipt.key.name,
        "door": receipt.door,
        "run": receipt.run,
        "task": receipt.task,
        "budget": receipt.budget,
        "tokens": receipt.tokens,
        "includedCount": receipt.included_count,
        "omittedCount": receipt.omitted_count,
        "heldCount": receipt.withheld_count,
    }


def receipt_list(matches: QuerySet[Receipt], *, offset: int, limit: int) -> ReceiptList:
    page = matches[offset : offset + limit]
    return {"receipts": [receipt_json(receipt) for receipt in page], "count": matches.count()}


def receipt_reply(receipt: Receipt, plan: Plan) -> ReceiptReply:
    return {
        "receipt": {
            **receipt_json(receipt),
            "text": render(plan),
            "memories": [_memory(entry) for entry in plan.entries],
            "files": [_file(excerpt) for excerpt in plan.documents],
            "omitted": [{**_memory(entry), "reason": "budget"} for entry in plan.omitted],
        }
    }


def _memory(entry: Entry) -> MemoryAtVersion:
    return {
        "id": entry.id,
        "version": entry.version,
        "title": entry.title,
        "scope": "organization" if entry.organization else "project",
        "source": Source.LEARNED if entry.learned else Source.MANUAL,
    }


def _file(excerpt: Excerpt) -> SentFile:
    kind = excerpt.document.kind
    return {
        "path": paths.CONTEXT if kind == DocumentKind.CONTEXT else paths.RULES,
        "scope": "organization" if kind == DocumentKind.ORGANIZATION_RULES else "project",
        "version": excerpt.document.version,
        "cut": excerpt.is_cut,
    }
