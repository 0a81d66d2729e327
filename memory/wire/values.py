"""Values as a schema describes them. Nothing here enforces a limit: the core does."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import Field

from memory.common import limits
from memory.common.vocabulary import Category, Importance, Source, Status
from memory.wire.replies import via


def stated(description: str | None = None, **keywords: Any) -> Any:
    """JSON Schema keywords that are published, not checked."""
    return Field(description=description, json_schema_extra=keywords)


def one_of(choices: Iterable[str], description: str | None = None) -> Any:
    return stated(description, enum=[str(choice) for choice in choices])


def _time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


Id = Annotated[str, stated(format="uuid")]
Time = Annotated[str, stated(format="date-time"), via(_time)]
Title = Annotated[str, stated("One line.", minLength=1, maxLength=limits.TITLE_CHARS)]
Content = Annotated[str, stated(minLength=1, maxLength=limits.CONTENT_CHARS)]
Paths = Annotated[
    list[str],
    Field(fail_fast=True),
    stated(
        "Where it applies: patterns as in .gitignore, with braces. Empty means everywhere.",
        maxItems=limits.PATTERNS,
    ),
]
Expiry = Annotated[
    str,
    stated("From then on no agent gets it: a date (to its end, in UTC), a time with its zone, or `never`."),
]
Run = Annotated[str, stated("A label for the agent's run.", maxLength=limits.RUN_CHARS)]
CategoryName = Annotated[str, one_of(Category)]
ImportanceName = Annotated[str, one_of(Importance)]
SourceName = Annotated[str, one_of(Source)]
StatusName = Annotated[str, one_of([Status.ACTIVE, Status.ARCHIVED])]
ScopeName = Annotated[str, one_of(["project", "organization"])]
Budget = Annotated[
    int,
    stated(
        f"In tokens, estimated as {limits.BYTES_PER_TOKEN} bytes of UTF-8 each.",
        minimum=limits.LEAST_BUDGET,
        maximum=limits.MOST_BUDGET,
    ),
]

# These read what the core holds: rows, an empty text, and an index entry's `organization` and `learned`.
Ids = Annotated[list[Id], via(lambda rows: [str(row.id) for row in rows])]
OrNull = Annotated[str | None, via(lambda text: text or None)]
ScopeOf = Annotated[ScopeName, via(lambda organization: "organization" if organization else "project")]
SourceOf = Annotated[SourceName, via(lambda learned: Source.LEARNED if learned else Source.MANUAL)]
