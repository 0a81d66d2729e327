"""`carryover memories`, `remember` and `search`, and the options that describe a memory."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from memory.client.commands.options import Remote, example, remote_options
from memory.client.commands.tables import show_table, under_way
from memory.client.commands.terminal import (
    counted,
    mark_labels,
    one_line,
    read_object,
    read_text,
    say,
    say_count,
    show,
)
from memory.client.rest import segment
from memory.common.expiry import clean_expiry, written
from memory.common.limits import SHORT_ID_CHARS
from memory.common.text import with_ellipses
from memory.common.vocabulary import Applies, Category, Importance

org_option = click.option("--org", is_flag=True, help="The organization's memories, not a project's.")
category_option = click.option(
    "--category",
    type=click.Choice([category.value for category in Category], case_sensitive=False),
    metavar="NAME",
    help=f"One of: {', '.join(Category)}.",
)
importance_option = click.option(
    "--importance", type=click.Choice([importance.value for importance in Importance], case_sensitive=False)
)
# A repeatable option that is not given becomes None, so that an update leaves its field alone.
_patterns_option = partial(click.option, multiple=True, callback=lambda _, __, given: list(given) or None)
paths_option = _patterns_option(
    "--path",
    "paths",
    metavar="GLOB",
    help="The files that it applies to, as a quoted .gitignore pattern. Can be repeated.",
)
commands_option = _patterns_option(
    "--command",
    "commands",
    metavar="PATTERN",
    help="A command to stop once, to show this rule, such as 'pip install'. Can be repeated.",
)
expires_option = click.option(
    "--expires",
    "expiresAt",
    metavar="WHEN",
    help="Its last day (2031-03-14, in UTC), a time with its zone (2031-03-14T17:00+01:00), or never.",
)


def _field_options(command: Callable[..., None]) -> Callable[..., None]:
    title = click.option("--title", help="The title, on one line.")
    content = click.option("--content", help="The text of the memory.")
    command = paths_option(commands_option(expires_option(command)))
    return title(content(category_option(importance_option(command))))


@click.group(epilog=example("carryover memories list --project shop"))
def memories() -> None:
    """List, add and change memories."""


@memories.command("list", epilog=example("carryover memories list --project shop -q login"))
@click.option("-q", "--query", "q", help="Only those that contain this text.")
@category_option
@importance_option
@click.option("--path", metavar="FILE", help="Only those that apply to this file, or everywhere.")
@click.option(
    "--applies",
    type=click.Choice([kind.value for kind in Applies]),
    help="Only those that have paths (scoped), or that have none (everywhere).",
)
@click.option("--status", type=click.Choice(["active", "archived", "all"]), help="By default, active.")
@click.option("--limit", type=click.IntRange(0), help="At most this many.")
@click.option("--offset", type=click.IntRange(0), help="Skip this many.")
@org_option
@remote_options
def list_memories(remote: Remote, org: bool, **filters: object) -> None:
    """List memories, newest first."""
    remote.present(remote.client.get(f"{remote.place(org=org)}/memories", **filters), _show_list)


@memories.command(
    epilog=example(
        'carryover memories create --category infra --title Deploys --content "From main only"',
        "carryover memories create --json < memory.json",
    )
)
@_field_options
@org_option
@remote_options
def create(remote: Remote, org: bool, **flags: object) -> None:
    """Add a memory, from flags or from JSON on stdin."""
    fields = _given(flags)
    if not {"title", "content"} & fields.keys():
        fields = read_object("pipe in one JSON object, or give --category, --title and --content") | fields
    reply = remote.client.call("POST", f"{remote.place(org=org)}/memories", fields)
    verb = "Already stored as" if reply.data["duplicate"] else "Created"
    remote.present(reply, partial(_show_write, verb))


@memories.command(epilog=example("carryover memories update 3f2a9c1e --importance high"))
@click.argument("id")
@_field_options
@click.option("--everywhere", is_flag=True, help="Remove its paths.")
@click.option("--no-commands", is_flag=True, help="Remove its commands.")
@click.option("--version", type=click.IntRange(1), help="Refuse if the memory is no longer at this version.")
@org_option
@remote_options
def update(remote: Remote, id: str, org: bool, everywhere: bool, no_commands: bool, **flags: object) -> None:
    """Edit a memory, from flags or from JSON on stdin. --path and --command replace the whole list."""
    if everywhere and flags["paths"]:
        raise click.UsageError("--everywhere cannot be used with --path.")
    if no_commands and flags["commands"]:
        raise click.UsageError("--no-commands cannot be used with --command.")
    fields = _given(flags) | ({"paths": []} if everywhere else {}) | ({"commands": []} if no_commands else {})
    if fields.keys() <= {"version"}:
        fields = read_object("pipe in one JSON object, or give a flag such as --content") | fields
    remote.present(
        remote.client.call("PATCH", _path(remote, id, org), fields), partial(_show_write, "Updated")
    )


@memories.command(epilog=example("carryover memories archive 3f2a9c1e"))
@click.argument("id")
@org_option
@remote_options
def archive(remote: Remote, id: str, org: bool) -> None:
    """Stop sending a memory to agents, without deleting it."""
    reply = remote.client.call("PATCH", _path(remote, id, org), {"status": "archived"})
    remote.present(reply, partial(_show_write, "Archived"))


@memories.command(epilog=example("carryover memories restore 3f2a9c1e"))
@click.argument("id")
@org_option
@remote_options
def restore(remote: Remote, id: str, org: bool) -> None:
    """Make an archived memory active again."""
    reply = remote.client.call("PATCH", _path(remote, id, org), {"status": "active"})
    remote.present(reply, partial(_show_write, "Restored"))


@memories.command(epilog=example("carryover memories delete 3f2a9c1e"))
@click.argument("id")
@org_option
@remote_options
def delete(remote: Remote, id: str, org: bool) -> None:
    """Move a memory to the dashboard's trash."""
    reply = remote.client.call("DELETE", _path(remote, id, org))
    remote.present(reply, lambda deleted: show(f"Moved {short_id(deleted['id'])} to the trash."))


def short_id(id: str) -> str:
    return id[:SHORT_ID_CHARS]


def id_and_title(memory: dict[str, Any]) -> str:
    return one_line(f"{short_id(memory['id'])} {memory['title']}")


def _expiry(memory: dict[str, Any]) -> str:
    """Returns the memory's expiry as text, or an empty string if it has none."""
    return written(clean_expiry(memory["expiresAt"])) if memory.get("expiresAt") else ""


def _path(remote: Remote, id: str, org: bool) -> str:
    return f"{remote.place(org=org)}/memories/{segment(id)}"


def _given(flags: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in flags.items() if value is not None}


def _show_list(reply: dict[str, Any]) -> None:
    rows = [
        {
            "ID": short_id(memory["id"]),
            **{name.capitalize(): memory[name] for name in ("title", "category", "importance", "status")},
            "Paths": " ".join(memory["paths"]),
            "Commands": ", ".join(memory["commands"]),
            "Until": _expiry(memory),
            "Marks": ", ".join(mark_labels(memory)),
        }
        for memory in reply["memories"]
    ]
    if rows:
        # A column that is empty for every memory is left out.
        headings = [name for name in rows[0] if any(row[name] for row in rows)]
        cells = [[row[name] for name in headings] for row in rows]
        show_table(headings, cells, wrap=["Title", "Paths", "Marks"])
    say_count(len(rows), reply["count"], "memory", "memories")


def _show_write(verb: str, reply: dict[str, Any]) -> None:
    show(f"{verb} {id_and_title(reply['memory'])}")
    if last := _expiry(reply["memory"]):
        say(f"Its expiry is {last}.")
    for id in reply["prunedIds"]:
        say(f"The slots were full, so {short_id(id)} was archived to make room.")
    for other in reply.get("similar", ()):
        say(f"It looks like {id_and_title(other)}")


@click.command(epilog=example('carryover remember "The cart needs 2 s to load" --run nightly-42'))
@click.argument("text")
@click.option("--title", help="By default, the start of the text.")
@category_option
@paths_option
@commands_option
@expires_option
@click.option("--run", help="A label for the run that learned it.")
@remote_options
def remember(remote: Remote, text: str, **fields: object) -> None:
    """Store a note for your own agents.

    The team gets it once a reviewer approves it. A TEXT of - reads stdin.
    """
    content = read_text("pipe in the note, or give it as TEXT") if text == "-" else text
    reply = remote.client.call("POST", f"{remote.place()}/learned", {"content": content, **fields})
    remote.present(reply, _show_note)


def _show_note(reply: dict[str, Any]) -> None:
    show(id_and_title(reply["memory"]))
    say(reply["message"])
    for other in reply.get("similar", ()):
        labels = [*(["unreviewed"] if other.get("unreviewed") else []), *mark_labels(other)]
        say(" ".join([f"Similar: {id_and_title(other)}", *(f"({label})" for label in labels)]))


@click.command(epilog=example('carryover search "how do I sign in on staging?"'))
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option("--type", type=click.Choice(["memory", "file"]), help="Only results of this type.")
@click.option("--limit", type=click.IntRange(1), help="At most this many.")
@click.option("--offset", type=click.IntRange(0), help="Skip this many.")
@remote_options
def search(remote: Remote, words: tuple[str, ...], **options: object) -> None:
    """Search memories, learned notes and files, best first."""
    with under_way("Searching"):
        reply = remote.client.get(f"{remote.place()}/search", q=" ".join(words), **options)
    remote.present(reply, _show_results)


def _show_results(reply: dict[str, Any]) -> None:
    results = reply["results"]
    for typed, used in reply["spellings"].items():
        say(one_line(f"Nothing has “{typed}”, so “{used}” was searched instead."))
    for result in results:
        excerpt = with_ellipses(result["excerpt"], result["text"])
        # Indented, so that stored text cannot pass for another result.
        lines = (f"    {line}".rstrip() for line in excerpt.splitlines())
        show("\n".join([_heading(result), *lines, "\n"]))
    if not reply["count"]:
        say("Nothing matches: try other words.")
    elif len(results) < reply["count"]:
        say(f"Showing {len(results):,} of {counted(reply['count'], 'result')}: see --limit and --offset.")


def _heading(result: dict[str, Any]) -> str:
    place = f"{result['path']}:{result['line']}" if result["type"] == "file" else short_id(result["id"])
    labels = [
        "organization" if result["scope"] == "organization" else "",
        "unreviewed" if result["unreviewed"] else "",
        f"for {' '.join(result['paths'])}" if result.get("paths") else "",
        *(f"before {pattern}" for pattern in result.get("commands", ())),
        f"until {_expiry(result)}" if _expiry(result) else "",
        *mark_labels(result),
    ]
    title = "" if result["title"] == result.get("path") else result["title"]
    return one_line(" ".join([place, *(f"({label})" for label in labels if label), title]))
