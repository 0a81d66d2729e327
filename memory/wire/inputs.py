"""The base classes of all inputs, and the request bodies that an MCP tool takes as its arguments too.

These models check only types. The core checks lengths, ranges and choices.
"""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, model_validator
from pydantic.alias_generators import to_camel
from rapidfuzz import fuzz, process

from memory.common.expiry import NEVER
from memory.common.limits import CONTENT_CHARS, LEAST_QUOTE_CHARS, TITLE_CHARS
from memory.common.refusals import Invalid
from memory.wire.values import (
    CategoryName,
    Commands,
    Content,
    Count,
    Expiry,
    ImportanceName,
    Paths,
    Run,
    StatusName,
    Title,
    Version,
    doc,
)

# The similarity, out of 100, at which an unknown name is taken to be a misspelling of a known one.
_MISSPELLING_SCORE = 85


class Params(BaseModel):
    """Query parameters or form fields, which all arrive as text."""

    model_config = ConfigDict(alias_generator=to_camel)

    @classmethod
    def refuse_misspelled(cls, sent: Iterable[str]) -> None:
        """Unknown names are ignored, but it is not safe to ignore `dry_run` where `dryRun` was meant."""
        known = [field.alias or name for name, field in cls.model_fields.items()]
        names = set(sent)
        unknown = sorted(names.difference(known))
        for missing in (name for name in known if unknown and name not in names):
            if match := process.extractOne(
                missing, unknown, scorer=fuzz.ratio, processor=str.lower, score_cutoff=_MISSPELLING_SCORE
            ):
                raise Invalid(f"This call takes no {match[0]!r}. Did you mean {missing!r}?")

    def given(self, *except_for: str) -> dict[str, Any]:
        """The fields that the client sent, under their Python names."""
        return self.model_dump(exclude_unset=True, exclude=set(except_for))


class JsonBody(Params):
    model_config = ConfigDict(strict=True)

    @model_validator(mode="before")
    @classmethod
    def _read_names(cls, data: Any) -> Any:
        """Drop null values, which count as omitted, and refuse misspelled names."""
        if not isinstance(data, dict):
            return data
        sent = {name: value for name, value in data.items() if value is not None}
        cls.refuse_misspelled(sent)
        return sent


class Patch(JsonBody):
    model_config = ConfigDict(json_schema_extra={"minProperties": 1})

    def changes(self) -> dict[str, Any]:
        """Refuses a patch that changes nothing, which most often has a misspelled field."""
        if not self.given("version"):
            names = ", ".join(to_camel(name) for name in type(self).model_fields if name != "version")
            raise Invalid(f"There is nothing to change. Send at least one of: {names}.")
        return self.given()


class Page(Params):
    limit: Count = 100
    offset: Count = 0


class NewMemory(JsonBody):
    category: CategoryName
    title: Title
    content: Content
    importance: ImportanceName | None = None
    paths: Paths | None = None
    commands: Commands | None = None
    expires_at: Expiry | None = None


class MemoryPatch(NewMemory, Patch):
    category: CategoryName | None = None  # type: ignore[assignment]
    title: Title | None = None  # type: ignore[assignment]
    content: Content | None = None  # type: ignore[assignment]
    status: StatusName | None = None
    version: Version | None = None

    @model_validator(mode="before")
    @classmethod
    def _null_clears_the_expiry(cls, data: Any) -> Any:
        clears = isinstance(data, dict) and data.get("expiresAt", "") is None
        return data | {"expiresAt": NEVER} if clears else data


class NewNote(JsonBody):
    content: Content
    title: Annotated[str, doc("By default, the start of the content.", maxLength=TITLE_CHARS)] | None = None
    category: CategoryName | None = None
    paths: Paths | None = None
    commands: Commands | None = None
    expires_at: Expiry | None = None
    run: Run | None = None


_Text = Annotated[str, doc(maxLength=CONTENT_CHARS)]


class NewFlag(JsonBody):
    reason: Annotated[_Text, doc("What you saw that shows it to be wrong. No secrets.")]
    correction: Annotated[
        _Text | None, doc("The whole content as it should read, if you know. A reviewer can accept it.")
    ] = None
    run: Run | None = None


class NewFinding(JsonBody):
    title: Annotated[Title, doc("One line that names the problem.")]
    detail: Annotated[Content, doc("What you did, what happened and what should have. No secrets.")]
    rule: Annotated[
        _Text | None,
        doc(
            "The team's rule that it breaks, if any, quoted word for word. "
            f"Quote at least {LEAST_QUOTE_CHARS} characters."
        ),
    ] = None
    run: Run | None = None
