"""The fields of a memory that a client can write, with their types for REST and for MCP."""

from typing import Annotated, Any, NamedTuple

from pydantic import Field

from memory.common.limits import CONTENT_CHARS, TITLE_CHARS
from memory.common.vocabulary import Category, Importance
from memory.wire import values
from memory.wire.values import Reply, one_of, stated

# These descriptions are read by an LLM. They state the limits too, since some MCP clients drop `maxLength`.
_CATEGORIES = " ".join(f"{category}: {category.wording.purpose}." for category in Category)

Title = Annotated[
    str, stated(f"One line that names the fact, up to {TITLE_CHARS} characters.", maxLength=TITLE_CHARS)
]
Content = Annotated[
    str,
    stated(
        "One fact, with exact names and paths, clear to a reader who has not seen your task. "
        f"Up to {CONTENT_CHARS:,} characters; longer text is refused, and so are passwords and tokens.",
        maxLength=CONTENT_CHARS,
    ),
]
CategoryName = Annotated[str, one_of(Category, f"The kind of fact. {_CATEGORIES}")]
ImportanceName = Annotated[
    str, one_of(Importance, "When room is short, low gives way first. high is never pruned.")
]
Paths = Annotated[
    list[str], Field(fail_fast=True), stated("Only for these files, as in .gitignore. Empty: everywhere.")
]
Commands = Annotated[list[str], Field(fail_fast=True), stated("Commands to stop once, e.g. pip install.")]
Expiry = Annotated[str, stated("If temporary: its last day, YYYY-MM-DD, or a time with zone. Or: never.")]


class Writable(NamedTuple):
    """A field's type in REST and in MCP. A field without a default is required for a new memory."""

    rest: Any
    mcp: Any
    default: Any = ...


WRITABLE = {
    "category": Writable(values.CategoryName, CategoryName),
    "title": Writable(values.Title, Title),
    "content": Writable(values.Content, Content),
    "importance": Writable(values.ImportanceName | None, ImportanceName, Importance.MEDIUM.value),
    "paths": Writable(values.Paths | None, Paths, None),
    "commands": Writable(values.Commands | None, Commands, None),
    "expires_at": Writable(values.Expiry | None, Expiry, None),
}


class MemoryFields(Reply):
    category: values.CategoryName
    title: values.Title
    content: values.Content
    importance: values.ImportanceName
    paths: values.Paths
    commands: values.Commands
    expires_at: values.Time | None
