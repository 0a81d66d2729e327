"""The `carryover import` command."""

import json
from pathlib import Path
from typing import Any
from uuid import UUID

import click

from memory.client.commands.memories import category_option, importance_option, org_option
from memory.client.commands.options import Remote, example, remote_options
from memory.client.commands.picked_files import Picked, pick_checkout, pick_named
from memory.client.commands.tables import progress_bar, show_table, under_way
from memory.client.commands.terminal import counted, say
from memory.client.failures import Failure
from memory.client.rest import Reply
from memory.formats.imports.drafts import Split


@click.command(
    "import",
    epilog=example("carryover import --checkout", "carryover import AGENTS.md .cursor/rules --dry-run"),
)
@click.argument("paths", metavar="FILE_OR_DIR...", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--checkout", is_flag=True, help="Take the instruction files that git tracks, here or in DIR.")
@click.option(
    "--prune", is_flag=True, help="Archive the memories of removed sections, even if there are many."
)
@click.option("--move", is_flag=True, help="Stop mirroring git, so that you can delete the imported files.")
@click.option("--any-branch", is_flag=True, help="Import from another branch, or from an older commit.")
@click.option(
    "--raise-limit",
    is_flag=True,
    help="If too few slots are free, raise the limit. Needs an admin, or an organization-wide write key.",
)
@click.option("--dry-run", is_flag=True, help="Store nothing, and show what would be stored.")
@click.option("--split", type=click.Choice([split.value for split in Split]), help="What makes one memory.")
@click.option("--user", metavar="USER_ID", help="Whose memories to take, from mem0 records of several users.")
@click.option("--encoding", metavar="NAME", help="For files that are not UTF-8, such as windows-1252.")
@click.option("--skip", metavar="ROWS", multiple=True, help="Rows of the dry run to leave out, such as 0,3.")
@click.option("--undo", metavar="IMPORT_ID", type=click.UUID, help="Undo an earlier import instead.")
@category_option
@importance_option
@org_option
@remote_options
def import_files(
    remote: Remote,
    paths: tuple[Path, ...],
    checkout: bool,
    any_branch: bool,
    raise_limit: bool,
    dry_run: bool,
    undo: UUID | None,
    org: bool,
    **options: object,
) -> None:
    """Turn files into memories, all or nothing.

    A folder gives its Markdown and text files, those of its subfolders too. Name any JSON or CSV file.
    """
    if undo:
        if paths or checkout or dry_run:
            raise click.UsageError("--undo goes without files and without --dry-run.")
        with under_way("Undoing the import"):
            reply = remote.client.call("DELETE", f"{remote.place(org=org)}/imports/{undo}")
        remote.present(reply, _show_undone)
        return
    if checkout and (len(paths) > 1 or not all(path.is_dir() for path in paths)):
        raise click.UsageError("--checkout goes with one folder, or with none.")
    if not paths and not checkout:
        raise click.UsageError("Name a file or folder to import, or give --checkout.")
    picked = pick_checkout(paths[0] if paths else Path()) if checkout else pick_named(paths)
    for passed_over in picked.passed_over:
        say(f"Passed over {passed_over}.")
    query = {
        "dryRun": dry_run,
        "checkout": checkout or None,
        "raiseLimit": raise_limit or None,
        "anyBranch": any_branch,
        **options,
    }
    try:
        reply = send_files(remote, picked, query, org=org)
    except Failure as failure:
        error = json.loads(failure.body or "{}")
        if error.get("error") == "memory_full" and "neededLimit" in error:
            advice = "An admin can do that here, with --raise-limit."
        elif error.get("error") == "choose_user" and not options["user"]:
            advice = "Name that user with --user."
        else:
            raise
        raise Failure(f"{failure.message} {advice}", status=failure.status, body=failure.body) from None
    remote.present(reply, lambda result: _show(result, dry_run, checkout))
    if checkout and picked.files and not remote.as_json:
        _show_cost(reply.data["files"])
        if options["move"] and not dry_run:
            say(f"These files can be removed: {', '.join(name for name, _ in picked.files)}.")


def send_files(remote: Remote, picked: Picked, query: dict[str, object], *, org: bool = False) -> Reply:
    route = f"{remote.place(org=org)}/import"
    query = {**query, "repository": picked.repository or None}
    if query.get("checkout") and not query.get("dryRun") and not remote.as_json:
        # Only the files are shown, so the server need not send thousands of memories back.
        query["listMemories"] = False
    with progress_bar(f"Sending {counted(len(picked.files), 'file')}", then="Importing") as progress:
        return remote.client.upload(
            route,
            picked.files,
            query=query,
            fields={"names": picked.names, **picked.position},
            progress=progress,
        )


def _show(result: dict[str, Any], dry_run: bool, checkout: bool) -> None:
    rows = [
        (row["index"], row["title"], row["category"], row["importance"], row["place"], _outcome(row))
        for row in result["memories"]
    ]
    if rows:
        show_table(["Row", "Title", "Category", "Importance", "From", "Is"], rows, wrap=["Title", "From"])
    if checkout:
        files = [(file["name"], file["memories"], file["tokens"], _where(file)) for file in result["files"]]
        show_table(["File", "Memories", "Tokens", "Applies"], files, wrap=["File", "Applies"])
    added, repeats = counted(result["created"], "memory", "memories"), counted(result["duplicates"], "repeat")
    if updated := result.get("updated"):
        added += f", {'update' if dry_run else 'updated'} {updated:,}"
    say(
        f"Dry run: would add {added} and skip {repeats}."
        if dry_run
        else f"Added {added} and skipped {repeats}."
    )
    if result["archived"]:
        archived = counted(result["archived"], "memory", "memories")
        say(f"{'Would archive' if dry_run else 'Archived'} {archived} that the files no longer have.")
    if result["moved"]:
        moved = counted(result["moved"], "memory", "memories")
        say(f"Carryover {'would own' if dry_run else 'now owns'} {moved}.")
    if limit := result.get("neededLimit"):
        say(f"{'--raise-limit raises' if dry_run else 'Raised'} the limit to {limit:,} memories.")
    if also := [f"{name}: {count:,}" for name, count in result.get("also", {}).items() if count]:
        say(f"With them come {', '.join(also)}.")
    if result["importId"]:
        say(
            f"To take it back, run `carryover import` with --undo {result['importId']} in place of the files."
        )


def _where(file: dict[str, Any]) -> str:
    if not file["memories"]:
        return ""
    return " ".join(file["paths"]) or ("by its description" if file["description"] else "everywhere")


def _show_cost(files: list[dict[str, Any]]) -> None:
    always = sum(file["tokens"] for file in files if not file["paths"] and not file["description"])
    others = sum(file["tokens"] for file in files) - always
    more = f", and up to {others:,} more as it opens files" if others else ""
    say(f"Loaded whole, these files cost each run up to {always:,} tokens at its start{more}.")
    say("The saving comes once you remove or shorten them, after an import with --move.")


def _outcome(row: dict[str, Any]) -> str:
    if row.get("updated"):
        return "update"
    if row["duplicate"]:
        return "repeat"
    return "archived" if row["status"] == "archived" else "new"


def _show_undone(result: dict[str, Any]) -> None:
    say(f"Took back {counted(result['reversed'], 'change')}.")
    if result["prunedIds"]:
        say(f"Pruned {counted(len(result['prunedIds']), 'memory', 'memories')} to make room.")
    for name in result["spared"]:
        say(f"Kept, as it has changed since: {name}")
