"""The commands that work on whole projects: `carryover projects list` and `carryover export`."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from memory.client.commands.checkout_export import export_checkout
from memory.client.commands.memories import org_option
from memory.client.commands.options import Remote, example, remote_options
from memory.client.commands.tables import show_table, under_way
from memory.client.commands.terminal import say, show
from memory.client.disk import replace_file
from memory.formats.export.kinds import Format

_EXAMPLE = example("carryover projects list")


@click.group(epilog=_EXAMPLE)
def projects() -> None:
    """Work with projects."""


@projects.command("list", epilog=_EXAMPLE)
@remote_options
def list_projects(remote: Remote) -> None:
    """List the projects that the key covers."""
    remote.present(remote.client.get("/projects"), _show_list)


def _show_list(reply: dict[str, Any]) -> None:
    rows = [(project["shortId"], project["name"], project["url"]) for project in reply["projects"]]
    show_table(["ID", "Name", "URL"], rows, wrap=["Name", "URL"])


@click.command(
    epilog=example("carryover export --project shop --output shop.json", "carryover export --checkout")
)
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option("--checkout", is_flag=True, help="Write the memories into instruction files, here or in DIR.")
@click.option(
    "--format", type=click.Choice([kind.value for kind in Format]), default="json", show_default=True
)
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write this file, not stdout."
)
@org_option
@remote_options
def export(
    remote: Remote, folder: Path | None, checkout: bool, format: str, output: Path | None, org: bool
) -> None:
    """Download a project's memories and knowledge. `import` can read the JSON again."""
    if remote.as_json and format != Format.JSON:
        raise click.UsageError(f"--json cannot be used with --format {format}.")
    if checkout and (output or remote.as_json or format != Format.JSON):
        raise click.UsageError("--checkout cannot be used with --output, --format or --json.")
    if folder and not checkout:
        raise click.UsageError(
            "A folder can be given only with --checkout. To write one file, give --output."
        )
    # An agent login cannot read teammates' unreviewed notes. With `complete`, the server refuses such a key
    # instead of silently leaving those notes out, and the user is then asked for approval.
    with under_way("Exporting"):
        route = f"{remote.place(org=org)}/export"
        content = remote.client.download(route, format=format, complete=True, trash=checkout or None)
    if checkout:
        export_checkout(json.loads(content), folder or Path())
    elif output:
        replace_file(output, content)
        say(f"Wrote {output}.")
    elif sys.stdout.isatty():
        show(content.decode(errors="replace").replace("\r\n", "\n"))
    else:
        click.echo(content, nl=False)
