"""The MCP tools that search, and that read and write knowledge files."""

from enum import StrEnum
from typing import Annotated, cast

from pydantic import Field

from accounts.actor import Actor
from memory.common.inputs import clean_choice
from memory.common.limits import KIB, NOTES_BYTES, QUERY_CHARS, SEARCH_RESULTS
from memory.common.refusals import Invalid
from memory.common.rights import Right
from memory.core.access import organization_scope, with_inherited
from memory.core.files import knowledge
from memory.core.search.by_id import find_by_id
from memory.core.search.results import ResultType, search
from memory.core.snapshot.entry import UNMARKED, Entry
from memory.core.visibility import marks_in
from memory.mcp.paging import PAGE_ROWS, Limit, Offset, Result, list_page, text_page
from memory.mcp.tools import Effect, ProjectRef, chosen_project, tool
from memory.models import KnowledgeFile, Scope
from memory.wire.files import FileJson
from memory.wire.memories import EntryJson, Marked, SearchTotals, result_json
from memory.wire.values import Version, doc, one_of


@tool(Right.READ, Effect.READS, names={"q": "query"})
def search_memory(
    actor: Actor,
    scope: Scope,
    query: Annotated[str, doc(maxLength=QUERY_CHARS)],
    type: Annotated[str, one_of(ResultType, "Only results of this type. Both by default.")] = "",
    limit: Limit = SEARCH_RESULTS,
    offset: Offset = 0,
    brief: bool = False,
) -> Result:
    """Check a result that has `marks` before you rely on it. To read around a passage, give its `path`,
    `line` and `scope` to read_knowledge.
    """
    found = search(actor, scope, query, limit=min(limit, PAGE_ROWS), offset=offset, only=type)
    totals = SearchTotals.of(found).model_dump()
    left_out = {"text"} if brief else None
    results = [result_json(hit).model_dump(exclude=left_out) for hit in found.hits]
    page = list_page("results", results, lambda result: result, offset=0, limit=limit, **totals)
    end = offset + len(cast(list[object], page["results"]))
    return {**page, "nextOffset": end if end < found.count else None}


class Owner(StrEnum):
    PROJECT = "project"
    ORGANIZATION = "organization"


class Mode(StrEnum):
    APPEND = "append"
    REPLACE = "replace"


OwnerName = Annotated[str, one_of(Owner)]
Line = Annotated[int, Field(ge=0)]
Text = Annotated[
    str,
    doc(f"Markdown. A notes file holds {NOTES_BYTES // KIB} KiB. Passwords and tokens are refused."),
]
ModeName = Annotated[
    str, one_of(Mode, "append, the default, adds an entry at the end. replace overwrites the whole file.")
]


@tool(Right.READ, Effect.READS)
def read_knowledge(
    actor: Actor,
    path: str = "",
    id: str = "",
    line: Line = 1,
    offset: Offset = 0,
    scope: OwnerName = Owner.PROJECT,
    project_id: ProjectRef = "",
) -> Result:
    """While `nextOffset` is not null there is more. The organization has only rules.md."""
    of_project = clean_choice(scope, "scope", Owner) == Owner.PROJECT
    owner = chosen_project(actor, project_id) if of_project else organization_scope(actor)
    if id and path:
        raise Invalid("Give `id` or `path`, not both.")
    if id:
        return _read_by_id(actor, owner, id, line, offset)
    if not path:
        return _listing(actor, owner, offset)
    file = knowledge.get_file(actor, owner, path)
    marks = marks_in(actor, owner).get(str(file.pk), UNMARKED)
    return _file_page(file, line, offset, **Marked.of(marks=marks).model_dump())


@tool(Right.REPORT, Effect.OVERWRITES)
def write_knowledge(
    actor: Actor,
    scope: Scope,
    path: Annotated[str, doc("api.md, ui.md or notes/NAME.md. A missing file is made.")],
    content: Text,
    mode: ModeName = Mode.APPEND,
    version: Version | None = None,
) -> Result:
    """Write down reference material that later agents can search for and read, but that need not be in every
    briefing: endpoints in api.md, screens and selectors in ui.md, other topics in notes/NAME.md. For a single
    fact, use remember. Teammates' agents get what you write once a person approves it. When a file is full,
    its oldest entries move to archive/. To replace a file, read all of it first and send its `version`. Only
    a key with write access may also change the project's business.md, rules.md and imported/ documents."""
    append = clean_choice(mode, "mode", Mode) == Mode.APPEND
    written = knowledge.write_file(actor, scope, path, content=content, append=append, version=version)
    return {"file": FileJson.of(written.file), "warnings": written.warnings}


def _read_by_id(actor: Actor, scope: Scope, ref: str, line: int, offset: int) -> Result:
    found, marks = find_by_id(actor, scope, ref)
    marked = Marked.of(marks=marks).model_dump()
    if isinstance(found, Entry):
        about = {**EntryJson.of(entry=found).model_dump(), "version": found.version, **marked}
        return text_page(found.content, lambda piece: {"memory": {**about, "content": piece}}, offset=offset)
    file = knowledge.get_file(actor, organization_scope(actor) if found.organization else scope, found.path)
    return _file_page(file, line, offset, **marked)


def _file_page(file: KnowledgeFile, line: int, offset: int, **more: object) -> Result:
    start = offset or _start_of(file, line)
    about, first_line = FileJson.of(file).model_dump() | more, file.content.count("\n", 0, start) + 1
    return text_page(
        file.content, lambda piece: {"file": {**about, "content": piece}, "line": first_line}, offset=start
    )


def _listing(actor: Actor, scope: Scope, offset: int) -> Result:
    owners = with_inherited(actor, scope)
    rows = [file for owner in owners for file in knowledge.list_files(actor, owner)]
    return list_page("files", rows, FileJson.of, offset=offset)


def _start_of(file: KnowledgeFile, line: int) -> int:
    if line > (last := file.content.count("\n") + 1):
        raise Invalid.about("line", f"must be at most {last:,}, the last of {file.path}.")
    return len(file.content) - len(file.content.split("\n", max(line - 1, 0))[-1])
