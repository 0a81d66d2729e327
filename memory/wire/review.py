from collections.abc import Sequence
from typing import Annotated

from typing_extensions import TypedDict

from accounts.actor import Actor
from memory.core.briefings.replay import WITHHELD
from memory.core.review.evidence import Case, cases
from memory.core.review.flags import Flagged
from memory.core.review.queue import Queued
from memory.core.visibility import withheld_from
from memory.models import Flag
from memory.rules.limits import CONTENT_CHARS
from memory.rules.vocabulary import Reason
from memory.wire.memories import MemoryJson, memory_json
from memory.wire.values import Content, Id, Run, Time, one_of, stated, time

ReasonName = Annotated[str, one_of(Reason)]
FlagReason = Annotated[
    str,
    stated(
        f"What you saw that shows it to be wrong. Up to {CONTENT_CHARS:,} characters, with no secrets.",
        maxLength=CONTENT_CHARS,
    ),
]
Correction = Annotated[
    str,
    stated(
        "The whole content as it should read, which a reviewer can accept in its place. "
        f"Up to {CONTENT_CHARS:,} characters. Leave it out if you do not know.",
        maxLength=CONTENT_CHARS,
    ),
]


class FlagJson(TypedDict):
    id: Id
    memoryId: Id
    reason: Content
    correction: str | None
    author: str
    run: Run
    createdAt: Time


class FlagRaised(TypedDict):
    flag: FlagJson
    duplicate: bool
    message: str
    warnings: list[str]


class VanishedName(TypedDict):
    kind: str
    name: str
    repo: str
    resembles: Annotated[str | None, stated("What appeared in its place: a hint, not proof.")]


class ReviewItem(TypedDict):
    reason: ReasonName
    memory: Annotated[MemoryJson | None, stated("Null for a file. A flagged note's text reads `[withheld]`.")]
    related: Annotated[MemoryJson | None, stated("The other memory of a conflict or duplicate.")]
    detail: str
    path: Annotated[str | None, stated("The always-loaded file that has drifted.")]
    project: Annotated[str | None, stated("The short id of the project in whose queue it waits.")]
    flags: list[FlagJson]
    vanished: list[VanishedName]


class ReviewList(TypedDict):
    items: list[ReviewItem]
    count: int


def flag_raised(flagged: Flagged) -> FlagRaised:
    return {
        "flag": _flag(flagged.flag),
        "duplicate": flagged.duplicate,
        "message": flagged.message,
        "warnings": flagged.warnings,
    }


def review_items(actor: Actor, queued: Sequence[Queued]) -> list[ReviewItem]:
    withheld = withheld_from(actor, queued)
    return [_item(case, case.item.subject.id in withheld) for case in cases(actor, queued)]


def _item(case: Case, withheld: bool) -> ReviewItem:
    memory, related = (memory_json(row, row.scope) if row else None for row in (case.memory, case.related))
    if memory and withheld:
        memory["title"] = memory["content"] = WITHHELD
    return {
        "reason": case.item.reason.value,
        "memory": memory,
        "related": related,
        "detail": case.detail,
        "path": case.path,
        "project": case.scope.project.short_id if case.scope.project else None,
        "flags": [_flag(flag) for flag in case.flags],
        "vanished": [
            {"kind": gone.kind, "name": gone.name, "repo": gone.repo, "resembles": gone.resembles}
            for gone in case.item.mentions
        ],
    }


def _flag(flag: Flag) -> FlagJson:
    return {
        "id": str(flag.pk),
        "memoryId": str(flag.memory_id),
        "reason": flag.reason,
        "correction": flag.correction or None,
        "author": flag.author,
        "run": flag.run,
        "createdAt": time(flag.created_at),
    }
