from collections.abc import Sequence
from typing import Annotated
from uuid import UUID

from accounts.actor import Actor
from memory.common.limits import CONTENT_CHARS
from memory.common.vocabulary import Reason
from memory.core.review.evidence import Case, cases
from memory.core.review.queue import Queued
from memory.core.visibility import WITHHELD, withheld_from
from memory.wire.memories import MemoryJson
from memory.wire.replies import Reply, at, via
from memory.wire.values import Content, OrNull, Run, Time, one_of, stated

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


class FlagJson(Reply):
    id: UUID
    memory_id: UUID
    reason: Content
    correction: OrNull
    author: str
    run: Run
    created_at: Time


class FlagRaised(Reply):
    flag: FlagJson
    duplicate: bool
    message: str
    warnings: list[str]


class VanishedName(Reply):
    kind: str
    name: str
    repo: str
    resembles: Annotated[str | None, stated("What appeared in its place, or git's new name for it.")]


class ReviewItem(Reply):
    reason: Annotated[ReasonName, at("item.reason")]
    memory: Annotated[MemoryJson | None, stated("Null for a file. A flagged note's text reads `[withheld]`.")]
    related: Annotated[MemoryJson | None, stated("The other memory or note of a conflict or duplicate.")]
    detail: str
    path: Annotated[
        str | None, stated("The always-loaded file that has drifted, or the file that an agent changed.")
    ]
    project: Annotated[
        str | None,
        stated("The short id of the project in whose queue it waits."),
        at("scope.project"),
        via(lambda project: project and project.short_id),
    ]
    flags: Annotated[list[FlagJson], stated("Held words, and other authors', read `[withheld]`.")]
    vanished: Annotated[list[VanishedName], at("item.vanished")]


class ReviewList(Reply):
    items: list[ReviewItem]
    count: int


def review_items(actor: Actor, queued: Sequence[Queued]) -> list[ReviewItem]:
    withheld = withheld_from(actor, queued)
    return [_item(case, withheld) for case in cases(actor, queued)]


def _item(case: Case, withheld: set[str]) -> ReviewItem:
    item = ReviewItem.of(case)
    for memory in (item.memory, item.related):
        if memory and str(memory.id) in withheld:
            memory.title = memory.content = WITHHELD
            memory.paths = []
    return item
