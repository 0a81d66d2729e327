"""`carryover flag` reports a wrong memory, and `carryover review` lists what awaits a reviewer."""

from collections.abc import Sequence
from typing import Any

import click

from memory.client.commands.memories import short_id
from memory.client.commands.options import Remote, example, remote_options
from memory.client.commands.tables import show_table, under_way
from memory.client.commands.terminal import read_text, say, say_count, show
from memory.client.rest import segment
from memory.common.vocabulary import Reason

Item = dict[str, Any]


@click.command(
    epilog=example('carryover flag 3f2a9c1e "/login gives 404" --correction "Login is at /signin"')
)
@click.argument("id")
@click.argument("reason")
@click.option("--correction", help="The whole content as it should read.")
@click.option("--run", help="A label for the run that found it wrong.")
@remote_options
def flag(remote: Remote, id: str, reason: str, **fields: str | None) -> None:
    """Report a memory or note as wrong.

    ID is the id of the memory or note, as the briefing shows it. A REASON of - reads stdin.
    """
    text = read_text("pipe in the reason, or give it as REASON") if reason == "-" else reason
    path = f"{remote.place()}/memories/{segment(id)}/flags"
    remote.present(remote.client.call("POST", path, {"reason": text, **fields}), _show_flag)


@click.command(epilog=example("carryover review --reason drift"))
@click.option(
    "--reason",
    type=click.Choice([reason.value for reason in Reason], case_sensitive=False),
    help="By default, all.",
)
@click.option("--limit", type=click.IntRange(0), help="At most this many; 100 by default.")
@click.option("--offset", type=click.IntRange(0), help="Skip this many.")
@click.option("--org", is_flag=True, help="The organization's queue, with every project of the key.")
@remote_options
def review(remote: Remote, org: bool, **filters: object) -> None:
    """List what awaits a reviewer's decision."""
    with under_way("Reading the queue"):
        reply = remote.client.get(f"{remote.place(org=org)}/review", **filters)
    remote.present(reply, lambda data: _show_queue(data["items"], data["count"], org))


def subject(item: Item) -> tuple[str, str]:
    """Returns the short id and title of the item's memory, or the path of its file."""
    memory = item["memory"]
    return (short_id(memory["id"]), memory["title"]) if memory else (item["path"], "(file)")


def _show_flag(reply: dict[str, Any]) -> None:
    show(short_id(reply["flag"]["memoryId"]))
    say(reply["message"])


def _show_queue(items: Sequence[Item], count: int, with_projects: bool) -> None:
    headings = ["Reason", "ID", "Title", "Detail", "Project"][: None if with_projects else -1]
    rows = [(item["reason"], *subject(item), _evidence(item), item["project"]) for item in items]
    if rows:
        show_table(headings, [row[: len(headings)] for row in rows], wrap=["Title", "Detail"])
    say_count(len(rows), count, "item", ending=" to review.")


def _evidence(item: Item) -> str:
    other = item["related"]
    beside = f" The other is {short_id(other['id'])}: {other['title']}" if other else ""
    return f"{item['detail']}{beside}"
