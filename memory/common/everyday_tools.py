"""The wording of the everyday MCP tools, which the server and `carryover mcp` both show to agents.

It is short because an agent pays for it in every request. `carryover connect` lets these tools run without
asking the user.
"""

from typing import Any, NamedTuple

from memory.common.limits import CONTENT_CHARS
from memory.common.vocabulary import Category


class ToolText(NamedTuple):
    description: str
    # The JSON Schema of each argument that an agent usually needs. The server may accept more.
    arguments: dict[str, dict[str, Any]]
    required: tuple[str, ...] = ()
    writes: bool = False


def _argument(kind: str, description: str, **more: object) -> dict[str, Any]:
    return {"type": kind, "description": description, **more}


_OFFSET = _argument("integer", "The last reply's `nextOffset`, to get more.")
EVERYDAY = {
    "get_briefing": ToolText(
        "The team's briefing on this project: instructions, memories and agents' notes. It usually arrives "
        "by itself at the start, so call this only if you have none.",
        {
            "task": _argument("string", "What you are about to do, in a sentence or two."),
            "budget": _argument("integer", "The most tokens to return. Best left out."),
            "part": _argument("integer", "Of a long briefing, when the last part asks for it."),
        },
    ),
    "search_memory": ToolText(
        "Search the team's memories, agents' notes and documents, best match first. Use it before you ask a "
        "person or work something out again. If nothing fits, try other words. Nobody has approved an "
        "`unreviewed` result.",
        {
            "query": _argument("string", "A whole question, some words, or a phrase in double quotes."),
            "limit": _argument("integer", "The most results to return."),
            "offset": _OFFSET,
            "brief": _argument(
                "boolean", "True: excerpts only. False: whole texts. read_knowledge opens a result's `id`."
            ),
        },
        required=("query",),
    ),
    "read_knowledge": ToolText(
        "Read in full what a search or the briefing names, or with no argument list the knowledge files: "
        "documents (imported/), the code map (code/) and agents' unreviewed notes.",
        {
            "id": _argument("string", "Of a memory, note or file, as shown to you."),
            "path": _argument("string", "Of a file, such as imported/spec.md."),
            "line": _argument("integer", "Where to start in a file: a little above a result's `line`."),
            "offset": _OFFSET,
            "scope": _argument(
                "string", "The result's `scope`, for a path.", enum=["project", "organization"]
            ),
        },
    ),
    "remember": ToolText(
        "Save a fact for your user's agents; the team gets it after review. Call it when the fact took "
        "effort to find or a person corrected you, and it will still be true next week. Not for progress on "
        "your task, guesses, or what the briefing says.",
        {
            "content": _argument(
                "string",
                "One fact, with exact names and paths, clear to a reader who has not seen your task. "
                f"Up to {CONTENT_CHARS:,} characters, with no secrets.",
            ),
            "title": _argument("string", "One line that names the fact."),
            "category": _argument("string", "The kind of fact.", enum=[kind.value for kind in Category]),
            "paths": _argument("array", "Only for these files, as in .gitignore.", items={"type": "string"}),
            "commands": _argument(
                "array", "Commands to stop once, e.g. pip install.", items={"type": "string"}
            ),
            "expires_at": _argument("string", "If temporary: its last day, YYYY-MM-DD."),
        },
        required=("content",),
        writes=True,
    ),
    "flag_memory": ToolText(
        "Report a memory or note that you saw to be wrong or out of date, instead of saving a second fact "
        "that contradicts it. A person decides.",
        {
            "id": _argument("string", "Its id, as shown to you."),
            "reason": _argument("string", "What you saw that shows it to be wrong."),
            "correction": _argument("string", "The whole content as it should read, if you know."),
        },
        required=("id", "reason"),
        writes=True,
    ),
    "report_finding": ToolText(
        "Report a problem that you saw in the product, for a person to decide.",
        {
            "title": _argument("string", "One line that names the problem."),
            "detail": _argument("string", "What you did, what happened and what should have. No secrets."),
            "rule": _argument("string", "The team's rule that it breaks, if any, quoted word for word."),
        },
        required=("title", "detail"),
        writes=True,
    ),
}
