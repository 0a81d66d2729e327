"""The base class of all JSON replies, and the field types that requests and replies share.

A reply fills itself from an object's attributes and is sent in camelCase. It uses plain pydantic, which is
faster than django-ninja's `Schema`. A reply's docstring is published in the API's schema, so most have none.
The limits here are only published: the core enforces them.
"""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Annotated, Any, Self

from pydantic import AliasGenerator, AliasPath, BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from memory.common import limits
from memory.common.vocabulary import Category, Importance, Source, Status


def _require_constants(schema: dict[str, Any]) -> None:
    """Publish a field that has a default as required, because in a reply a default is always sent."""
    fields, required = schema["properties"], schema.get("required", ())
    schema["required"] = [name for name in fields if fields[name].pop("default", None) or name in required]


class Reply(BaseModel):
    model_config = ConfigDict(
        from_attributes=True,
        alias_generator=AliasGenerator(serialization_alias=to_camel),
        serialize_by_alias=True,
        json_schema_extra=_require_constants,
    )

    @classmethod
    def of(cls, source: object = None, /, **more: object) -> Self:
        """Build the reply from `source`'s attributes. Keyword arguments add to them or override them."""
        return cls.model_validate(_WithExtras(source, more) if more else source)


class _WithExtras:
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


def stated(description: str | None = None, **keywords: Any) -> Any:
    """Add a description and JSON Schema keywords to the published schema. They are not validated."""
    return Field(description=description, json_schema_extra=keywords)


def one_of(choices: Iterable[str], description: str | None = None) -> Any:
    return stated(description, enum=[str(choice) for choice in choices])


def _time(moment: datetime | str) -> str:
    # To choose among a union's types, pydantic reads a finished reply again, whose times are text already.
    if isinstance(moment, str):
        return moment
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
Commands = Annotated[
    list[str],
    Field(fail_fast=True),
    stated(
        "The first words of the shell commands that it guards. `*` is any text.", maxItems=limits.PATTERNS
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

# These convert the core's values: rows to ids, "" to null, and booleans to a scope's or source's name.
Ids = Annotated[list[Id], via(lambda rows: [str(row.id) for row in rows])]
OrNull = Annotated[str | None, via(lambda text: text or None)]
ScopeOf = Annotated[ScopeName, via(lambda organization: "organization" if organization else "project")]
SourceOf = Annotated[SourceName, via(lambda learned: Source.LEARNED if learned else Source.MANUAL)]
