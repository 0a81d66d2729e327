from collections.abc import Callable
from typing import Any

import click

from memory.client.commands.options import Remote, example, remote_options
from memory.client.commands.stdin import read_object
from memory.client.commands.tables import show_table
from memory.client.commands.terminal import counted, mark_labels, one_line, say, show
from memory.client.rest import segment
from memory.common.expiry import clean_expiry, written
from memory.common.limits import SHORT_ID_CHARS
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
paths_option = click.option(
    "--path",
    "paths",
    multiple=True,
    metavar="GLOB",
    callback=lambda context, option, patterns: list(patterns) or None,
    help="Where it applies, as in .gitignore. Quote it, and repeat for more.",
)
expires_option = click.option(
    "--expires",
    "expiresAt",
    metavar="WHEN",
    help="Its last day (2031-03-14, in UTC), a time with its zone (2031-03-14T17:00+01:00), or never.",
)


def _field_options(command: Callable[..., None]) -> Callable[..., None]:
    title = click.option("--title", help="One line.")
    content = click.option("--content", help="The fact.")
    return title(content(category_option(importance_option(paths_option(expires_option(command))))))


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
    help="Only those with paths, or without.",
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
    remote.present(reply, _show_write("Already stored as" if reply.data["duplicate"] else "Created"))


@memories.command(epilog=example("carryover memories update 3f2a9c1e --importance high"))
@click.argument("id")
@_field_options
@click.option("--everywhere", is_flag=True, help="Remove its paths.")
@click.option("--version", type=click.IntRange(1), help="Refuse if the memory is no longer at this version.")
@org_option
@remote_options
def update(remote: Remote, id: str, org: bool, everywhere: bool, **flags: object) -> None:
    """Edit a memory, from flags or from JSON on stdin. --path replaces all of its paths."""
    if everywhere and flags["paths"]:
        raise click.UsageError("--everywhere cannot go with --path.")
    fields = _given(flags | {"paths": []} if everywhere else flags)
    if fields.keys() <= {"version"}:
        fields = read_object("pipe in one JSON object, or give a flag such as --content") | fields
    remote.present(remote.client.call("PATCH", _path(remote, id, org), fields), _show_write("Updated"))


@memories.command(epilog=example("carryover memories archive 3f2a9c1e"))
@click.argument("id")
@org_option
@remote_options
def archive(remote: Remote, id: str, org: bool) -> None:
    """Keep a memory, but out of briefings."""
    reply = remote.client.call("PATCH", _path(remote, id, org), {"status": "archived"})
    remote.present(reply, _show_write("Archived"))


@memories.command(epilog=example("carryover memories restore 3f2a9c1e"))
@click.argument("id")
@org_option
@remote_options
def restore(remote: Remote, id: str, org: bool) -> None:
    """Make an archived memory active again."""
    reply = remote.client.call("PATCH", _path(remote, id, org), {"status": "active"})
    remote.present(reply, _show_write("Restored"))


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


def named(memory: dict[str, Any]) -> str:
    return one_line(f"{short_id(memory['id'])} {memory['title']}")


def until(memory: dict[str, Any]) -> str:
    """Empty if it has no expiry."""
    return written(clean_expiry(memory["expiresAt"])) if memory.get("expiresAt") else ""


def _path(remote: Remote, id: str, org: bool) -> str:
    return f"{remote.place(org=org)}/memories/{segment(id)}"


def _given(flags: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in flags.items() if value is not None}


def _show_list(reply: dict[str, Any]) -> None:
    headings = ["ID", "Title", "Category", "Importance", "Status"]
    rows = [
        [short_id(m["id"]), m["title"], m["category"], m["importance"], m["status"]]
        for m in reply["memories"]
    ]
    if any(memory["paths"] for memory in reply["memories"]):
        headings.append("Paths")
        for row, memory in zip(rows, reply["memories"], strict=True):
            row.append(" ".join(memory["paths"]))
    if any(map(until, reply["memories"])):
        headings.append("Until")
        for row, memory in zip(rows, reply["memories"], strict=True):
            row.append(until(memory))
    if any(memory.get("marks") for memory in reply["memories"]):
        headings.append("Marks")
        for row, memory in zip(rows, reply["memories"], strict=True):
            row.append(", ".join(mark_labels(memory)))
    if rows:
        show_table(headings, rows, wrap=["Title", "Paths", "Marks"])
    total = counted(reply["count"], "memory", "memories")
    say(f"{total}." if len(rows) == reply["count"] else f"{len(rows):,} of {total}.")


def _show_write(verb: str) -> Callable[[dict[str, Any]], None]:
    def show_write(reply: dict[str, Any]) -> None:
        show(f"{verb} {named(reply['memory'])}")
        if last := until(reply["memory"]):
            say(f"Its expiry is {last}.")
        for id in reply["prunedIds"]:
            say(f"The slots were full, so {short_id(id)} was archived to make room.")
        for other in reply.get("similar", ()):
            say(f"It looks like {named(other)}")

    return show_write
