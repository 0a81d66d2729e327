from typing import Any

import click

from memory.client.commands.options import Remote, example, remote_options
from memory.client.commands.tables import show_table

_EXAMPLE = example("carryover projects list")


@click.group(epilog=_EXAMPLE)
def projects() -> None:
    """See the projects."""


@projects.command("list", epilog=_EXAMPLE)
@remote_options
def list_projects(remote: Remote) -> None:
    """List the projects that the key covers."""
    remote.present(remote.client.get("/projects"), _show_list)


def _show_list(reply: dict[str, Any]) -> None:
    rows = [(project["shortId"], project["name"], project["url"]) for project in reply["projects"]]
    show_table(["ID", "Name", "URL"], rows, wrap=["Name", "URL"])
