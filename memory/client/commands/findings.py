"""`carryover findings`: lists, reports and decides the problems that agents found in the product."""

from typing import Any

import click

from memory.client.commands.memories import id_and_title, short_id
from memory.client.commands.options import Remote, example, remote_options
from memory.client.commands.tables import show_table
from memory.client.commands.terminal import read_text, say, say_count, show
from memory.client.rest import segment
from memory.common.vocabulary import FindingStatus

_STATUSES = [status.value for status in FindingStatus]


@click.group(epilog=example("carryover findings list --status live"))
def findings() -> None:
    """List, report and decide findings."""


@findings.command("list", epilog=example("carryover findings list --status question"))
@click.option(
    "--status",
    type=click.Choice([*_STATUSES, "live", "all"]),
    help="By default, all. live means either open or question.",
)
@click.option("--limit", type=click.IntRange(0), help="At most this many; 100 by default.")
@click.option("--offset", type=click.IntRange(0), help="Skip this many.")
@remote_options
def list_findings(remote: Remote, **filters: object) -> None:
    """List findings, newest first."""
    remote.present(remote.client.get(f"{remote.place()}/findings", **filters), _show_list)


@findings.command(
    epilog=example('carryover findings report "No VAT" "Invoice 7 has none" --rule "Invoices show VAT"')
)
@click.argument("title")
@click.argument("detail")
@click.option("--rule", help="The rule that is broken, word for word.")
@click.option("--run", help="A label for the run that found it.")
@remote_options
def report(remote: Remote, detail: str, **fields: str | None) -> None:
    """Report a problem. A DETAIL of - reads stdin."""
    text = read_text("pipe in the detail, or give it as DETAIL") if detail == "-" else detail
    reply = remote.client.call("POST", f"{remote.place()}/findings", {"detail": text, **fields})
    remote.present(reply, _show_finding)


@findings.command("set", epilog=example("carryover findings set 3f2a9c1e resolved"))
@click.argument("id")
@click.argument("status", type=click.Choice(_STATUSES))
@remote_options
def set_status(remote: Remote, id: str, status: str) -> None:
    """Set a finding's status."""
    reply = remote.client.call("PATCH", f"{remote.place()}/findings/{segment(id)}", {"status": status})
    remote.present(reply, _show_finding)


def _show_finding(reply: dict[str, Any]) -> None:
    show(f"{reply['finding']['status'].capitalize()}: {id_and_title(reply['finding'])}")
    if "message" in reply:
        say(reply["message"])


def _show_list(reply: dict[str, Any]) -> None:
    rows = [
        (short_id(finding["id"]), finding["title"], finding["status"], _place(finding["source"]))
        for finding in reply["findings"]
    ]
    if rows:
        show_table(["ID", "Title", "Status", "Source"], rows, wrap=["Title", "Source"])
    say_count(len(rows), reply["count"], "finding")


def _place(source: dict[str, Any] | None) -> str:
    if source is None:
        return ""
    owner = "organization " if source["scope"] == "organization" else ""
    if source["type"] == "memory":
        return f"{owner}memory {short_id(source['id'])}"
    return f"{owner}{source['path']}:{source['line']}"
