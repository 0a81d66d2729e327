import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from memory.cli.client import segment
from memory.cli.failures import Failure
from memory.cli.options import Remote, example, remote_options
from memory.cli.review import Item, subject
from memory.cli.tables import progress_bar
from memory.cli.terminal import counted, one_line, say, show, show_json, warn
from memory.rules import paths


@click.command(
    "map",
    epilog=example(
        "carryover map . --name shop",
        "carryover map . --name shop --check --accept 3f2a9c1e",
        "carryover map . --dry-run --json",
    ),
)
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--name", metavar="REPO", help="The map's name in the project. By default, the folder's.")
@click.option("--dry-run", is_flag=True, help="Upload nothing. Needs no server or key.")
@click.option("--check", is_flag=True, help="Store nothing, and exit 1 on drift. A read key is enough.")
@click.option(
    "--accept", metavar="ID", multiple=True, help="A memory's id or a file's path that --check lets pass."
)
@remote_options
def map_code(
    remote: Remote, folder: Path, name: str | None, dry_run: bool, check: bool, accept: Sequence[str]
) -> None:
    """Find a checkout's routes, auth, models and components, and upload that map.

    The code is parsed here and never run. Memories that name something which the code no longer has are
    listed. With --json, the map is printed.
    """
    if check and dry_run:
        raise click.UsageError("--check asks the server, and stores nothing: leave out --dry-run.")
    if accept and not check:
        raise click.UsageError("--accept goes with --check. An upload never fails on drift.")
    root = folder.resolve()
    repo = root.name if name is None else name
    if dry_run:
        _present(remote, _parse(root))
        say("Dry run: nothing was uploaded.")
        return
    if not paths.is_name(repo):
        raise click.UsageError(
            one_line(f'"{repo}" cannot name a map: give another --name. {paths.NAME_RULE}')
        )
    # Before parsing, so that a missing key is reported at once.
    client, place = remote.client, remote.place()
    reply = client.call("PUT", f"{place}/code/{segment(repo)}", {**_parse(root), "dryRun": check}).data
    _present(remote, {**reply["map"], "drift": reply["drift"]} if check else reply["map"])
    warn(reply["warnings"])
    _show_drift(remote, reply["drift"], accept)
    if check:
        _judge(reply, accept)
    else:
        say(f"Stored under code/{repo}/." if reply["changed"] else f"code/{repo}/ is already up to date.")


def _names(ref: str, item: Item) -> bool:
    """An id needs the 8 characters that are shown, so that an empty variable accepts nothing."""
    if item["memory"] is None:
        return bool(ref == item["path"])
    return bool(item["memory"]["id"].startswith(ref.lower()) and len(ref) >= len(subject(item)[0]))


def _is_accepted(item: Item, accept: Sequence[str]) -> bool:
    return any(_names(ref, item) for ref in accept)


def _show_drift(remote: Remote, drift: Sequence[Item], accept: Sequence[str]) -> None:
    tell = say if remote.as_json else show
    if drift:
        tell("This change puts in doubt:")
    for item in drift:
        accepted = " (accepted)" if _is_accepted(item, accept) else ""
        tell("  " + one_line(" ".join(subject(item)) + accepted))
        tell("    " + one_line(item["detail"]))


def _judge(reply: Mapping[str, Any], accept: Sequence[str]) -> None:
    drift = reply["drift"]
    if reply["changed"] and reply["version"] == 1:
        warn([f'No map named "{reply["repo"]}" is stored, so there is nothing to compare with. See --name.'])
    unused = (ref for ref in accept if not any(_names(ref, item) for item in drift))
    warn(f'--accept "{ref}" names nothing that is in doubt.' for ref in unused)
    if failing := [item for item in drift if not _is_accepted(item, accept)]:
        raise Failure(
            f"{counted(len(failing), 'item')} in doubt. Update what is out of date, or let each pass, "
            f"as in --accept {subject(failing[0])[0]}."
        )
    say(f"{'All drift is accepted' if drift else 'No drift'}. Nothing was stored.")


def _parse(root: Path) -> Mapping[str, Any]:
    # `carryover --help` imports every command, and must not pay for the parsers.
    from memory.codemap import map_checkout

    with progress_bar(f"Reading {root.name}", then="Finishing") as progress:
        return map_checkout(root, lambda done, total: progress(done / total))


def _present(remote: Remote, found: Mapping[str, Any]) -> None:
    if remote.as_json:
        show_json(json.dumps(found))
        return
    routes, models, components = (counted(len(found[f"{k}s"]), k) for k in ("route", "model", "component"))
    at_commit = f" at commit {found['commit'][:12]}" if found.get("commit") else ""
    show(one_line(f"Found {routes}, {models} and {components}{at_commit}."))
    warn(found["warnings"])
