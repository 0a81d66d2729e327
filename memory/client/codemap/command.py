"""The `map` command, which builds a checkout's code map and uploads it."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import click

from memory.client.commands.options import Remote, example, remote_options
from memory.client.commands.tables import progress_bar
from memory.client.commands.terminal import counted, one_line, say, show, show_json, warn
from memory.client.drift.command import DriftItem, accept_option, show_drift, summarize_or_fail
from memory.client.failures import Failure
from memory.client.git import Git
from memory.client.rest import segment
from memory.common import knowledge_paths
from memory.common.client_package import wheel_url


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
@click.option("--replace", is_flag=True, help="Overwrite another repository's map, or store an empty one.")
@accept_option
@remote_options
def map_code(
    remote: Remote,
    folder: Path,
    name: str | None,
    dry_run: bool,
    check: bool,
    replace: bool,
    accept: Sequence[str],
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
        _present(remote, _parse(remote, root))
        say("Dry run: nothing was uploaded.")
        return
    if not knowledge_paths.is_name(repo):
        raise click.UsageError(
            one_line(f'"{repo}" cannot name a map: give another --name. {knowledge_paths.NAME_RULE}')
        )
    # Connect before parsing, so that a missing key is reported at once.
    client, place = remote.client, remote.place()
    body = {**_parse(remote, root), "dryRun": check, "replace": replace}
    reply = client.call("PUT", f"{place}/code/{segment(repo)}", body).data
    _present(remote, {**reply["map"], "drift": reply["drift"]} if check else reply["map"])
    warn(reply["warnings"])
    drift = [DriftItem(item, [item["detail"]]) for item in reply["drift"]]
    show_drift(remote, "This change may make these out of date:", drift, accept)
    if check:
        if reply["changed"] and reply["version"] == 1:
            warn([f'No map named "{repo}" is stored, so there is nothing to compare with. See --name.'])
        say(f"{summarize_or_fail(drift, accept)} Nothing was stored.")
    else:
        say(f"Stored under code/{repo}/." if reply["changed"] else f"code/{repo}/ is already up to date.")


def _parse(remote: Remote, root: Path) -> Mapping[str, Any]:
    # Imported here because the parsers are slow to load, and `carryover --help` imports every command.
    try:
        from memory.client.codemap.readers import map_checkout
    except ModuleNotFoundError:
        command = f'`pipx install --force "carryover[map] @ {wheel_url(remote.base_url)}"`'
        raise Failure(f"`map` needs its parsers. Run {command}, or the same with `uv tool`.") from None

    with progress_bar(f"Reading {root.name}", then="Finishing") as progress:
        found = map_checkout(root, lambda done, total: progress(done / total))
    return {**found, "repository": _repository(root, has_commit="commit" in found)}


def _repository(root: Path, has_commit: bool) -> str:
    """Names the mapped code, so that the server can tell it from other code in a folder of the same name."""
    if not has_commit:
        # Only the path identifies a folder that has no commit. Hashing keeps the path private.
        return f"folder-{hashlib.sha256(os.fsencode(root)).hexdigest()[:12]}"
    git = Git(root)
    name, at, first_commit = git.repository().partition("@")
    folder = Path(name, os.path.relpath(root, git.root)).as_posix()
    return f"{quote(os.fsencode(folder))}{at}{first_commit}"


def _present(remote: Remote, found: Mapping[str, Any]) -> None:
    if remote.as_json:
        show_json(json.dumps(found))
        return
    routes, models, components = (counted(len(found[f"{k}s"]), k) for k in ("route", "model", "component"))
    at_commit = f" at commit {found['commit'][:12]}" if found.get("commit") else ""
    show(one_line(f"Found {routes}, {models} and {components}{at_commit}."))
    warn(found["warnings"])
