"""The base class of all JSON replies, and the field types that requests and replies share.

A reply fills itself from an object's attributes and is sent in camelCase. It uses plain pydantic, which is
faster than django-ninja's `Schema`. A reply's docstring is published in the API's schema, so most have none.
The limits here are only published: the core enforces them. An LLM reads the descriptions of inputs in MCP.
"""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Annotated, Any, Self

from pydantic import AliasGenerator, AliasPath, BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from memory.common import limits
from memory.common.vocabulary import Category, Importance, Source, Status


class Reply(BaseModel):
    model_config = ConfigDict(
        from_attributes=True,
        alias_generator=AliasGenerator(serialization_alias=to_camel),
        serialize_by_alias=True,
        # In a reply, a field that has a default is always sent.
        json_schema_serialization_defaults_required=True,
    )

    @classmethod
    def of(cls, source: object = None, /, **more: object) -> Self:
        """Build the reply from `source`'s attributes. Keyword arguments add to them or override them."""
        return cls.model_validate(_WithExtras(source, more) if more else source)


class _WithExtras:
    """Has the attributes of `source`, and those in `more` on top."""

    def __init__(self, source: object, more: dict[str, object]) -> None:
        vars(self).update(more, _source=source)

    def __getattr__(self, name: str) -> object:
        return getattr(self._source, name)


def at(path: str) -> Any:
    """Read a field from a dotted path, such as `entry.title`, instead of the attribute of the same name."""
    return Field(validation_alias=AliasPath(*path.split(".")))


def via(convert: Callable[..., object]) -> Any:
    """Convert a field's value before sending. A second argument of `convert` gets the earlier fields."""
    return BeforeValidator(convert)


def doc(description: str | None = None, **keywords: Any) -> Any:
    """Add a description and JSON Schema keywords to the published schema. They are not validated."""
    return Field(description=description, json_schema_extra=keywords)


def one_of(choices: Iterable[str], description: str | None = None) -> Any:
    return doc(description, enum=[str(choice) for choice in choices])


def _time(moment: datetime | str) -> str:
    # To choose among a union's types, pydantic reads a finished reply again, whose times are text already.
    if isinstance(moment, str):
        return moment
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


Id = Annotated[str, doc(format="uuid")]
Time = Annotated[str, doc(format="date-time"), via(_time)]
# A version, limit or offset. The maximum is the largest integer that every supported database accepts.
Count = Annotated[int, Field(ge=0, le=2**31 - 1)]
# A list is checked only up to its first mistake, since an error for each item could take a lot of memory.
Texts = Annotated[list[str], Field(fail_fast=True)]

IdPrefix = Annotated[str, doc("Its id, or at least the first 8 characters of that, as a briefing shows it.")]
Version = Annotated[Count, doc("The version that you read. The write is refused if there is a newer one.")]
Title = Annotated[str, doc("One line that names the fact.", minLength=1, maxLength=limits.TITLE_CHARS)]
Content = Annotated[
    str,
    doc(
        "One fact, with exact names and paths, clear to a reader who has not seen your task. "
        "Passwords and tokens are refused.",
        minLength=1,
        maxLength=limits.CONTENT_CHARS,
    ),
]
Paths = Annotated[
    Texts, doc("Only for these files, as in .gitignore. Empty: everywhere.", maxItems=limits.PATTERNS)
]
Commands = Annotated[
    Texts, doc("Commands to stop once, e.g. pip install. `*` is any text.", maxItems=limits.PATTERNS)
]
Expiry = Annotated[str, doc("If temporary: its last day, YYYY-MM-DD, or a time with zone. Or: never.")]
Run = Annotated[
    str,
    doc("A label by which people can find this run, such as a ticket or job.", maxLength=limits.RUN_CHARS),
]
_CATEGORIES = " ".join(f"{category}: {category.wording.purpose}." for category in Category)
CategoryName = Annotated[str, one_of(Category, f"The kind of fact. {_CATEGORIES}")]
ImportanceName = Annotated[
    str, one_of(Importance, "When room is short, low gives way first. high is never pruned.")
]
SourceName = Annotated[str, one_of(Source)]
StatusName = Annotated[
    str, one_of([Status.ACTIVE, Status.ARCHIVED], "archived keeps it out of briefings; active restores it.")
]
ScopeName = Annotated[str, one_of(["project", "organization"])]
Budget = Annotated[
    int,
    doc(
        f"In tokens, estimated as {limits.BYTES_PER_TOKEN} bytes of UTF-8 each.",
        minimum=limits.LEAST_BUDGET,
        maximum=limits.MOST_BUDGET,
    ),
]

# These convert the core's values: rows to ids, "" to null, and booleans to a scope's or source's name.
Ids = Annotated[list[Id], via(lambda rows: [str(row.id) for row in rows])]
OrNull = Annotated[str | None, via(lambda text: text or None)]
ScopeOf = Annotated[ScopeName, via(lambda organization: "organization" if organization else "project")]
SourceOf = Annotated[SourceName, via(lambda learned: Source.LEARNED if learned else Source.MANUAL)]
