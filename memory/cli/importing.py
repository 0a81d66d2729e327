import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NoReturn
from uuid import UUID

import click

from memory.cli.failures import Failure
from memory.cli.memories import category_option, importance_option, org_option
from memory.cli.options import Remote, example, remote_options
from memory.cli.tables import progress_bar, show_table
from memory.cli.terminal import counted, say
from memory.formats.drafts import Split
from memory.formats.uploads import AGENT_FOLDERS, TAKEN_FROM_FOLDERS, TOO_MANY_FILES
from memory.rules.limits import MIB, UPLOAD_BYTES, UPLOAD_FILES


@click.command("import", epilog=example("carryover import AGENTS.md .cursor/rules --dry-run"))
@click.argument("paths", metavar="FILE_OR_DIR...", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--dry-run", is_flag=True, help="Store nothing, and show what would be stored.")
@click.option("--split", type=click.Choice([split.value for split in Split]), help="What makes one memory.")
@click.option("--skip", metavar="ROWS", multiple=True, help="Rows of the dry run to leave out, such as 0,3.")
@click.option("--undo", metavar="IMPORT_ID", type=click.UUID, help="Take an earlier import back instead.")
@category_option
@importance_option
@org_option
@remote_options
def import_files(
    remote: Remote, paths: tuple[Path, ...], dry_run: bool, undo: UUID | None, org: bool, **options: object
) -> None:
    """Turn files into memories, all or nothing.

    A folder gives its Markdown and text files, those of its subfolders too. Name any JSON or CSV file.
    """
    if undo:
        if paths or dry_run:
            raise click.UsageError("--undo goes without files and without --dry-run.")
        remote.present(remote.client.call("DELETE", f"{remote.place(org=org)}/imports/{undo}"), _show_undone)
        return
    if not paths:
        raise click.UsageError("Name a file or folder to import.")
    files = _read(file for path in paths for file in _files_at(path))
    with progress_bar(f"Sending {counted(len(files), 'file')}", then="Importing") as progress:
        reply = remote.client.upload(
            f"{remote.place(org=org)}/import", files, query={"dryRun": dry_run, **options}, progress=progress
        )
    remote.present(reply, lambda result: _show(result, dry_run))


def _files_at(path: Path) -> list[Path]:
    files = list(_walk(path)) if path.is_dir() else [path]
    if not files:
        raise Failure(f"{path} has no Markdown or text file: name the files to import.")
    return files


def _walk(top: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(top, onerror=_unreadable):
        subfolders[:] = sorted(
            name for name in subfolders if name in AGENT_FOLDERS or not name.startswith((".", "node_modules"))
        )
        files = (Path(folder, name) for name in sorted(names) if name.lower().endswith(TAKEN_FROM_FOLDERS))
        # A link in a checkout could point at any file of this user's.
        yield from (file for file in files if file.is_file() and not file.is_symlink())


def _read(paths: Iterable[Path]) -> list[tuple[str, bytes]]:
    files: list[tuple[str, bytes]] = []
    room = UPLOAD_BYTES
    for path in dict.fromkeys(paths):
        try:
            with path.open("rb") as file:
                content = file.read(room + 1)
        except OSError as error:
            _unreadable(error)
        room -= len(content)
        if room < 0:
            raise Failure(
                f"With {path} the import passes its limit of {UPLOAD_BYTES // MIB} MiB: import less at once."
            )
        if len(files) == UPLOAD_FILES:
            raise Failure(TOO_MANY_FILES)
        files.append((path.name, content))
    return files


def _unreadable(error: OSError) -> NoReturn:
    raise Failure(f"Cannot read {error.filename} ({error.strerror}): check its permissions.") from None


def _show(result: dict[str, Any], dry_run: bool) -> None:
    rows = [
        (row["index"], row["title"], row["category"], row["importance"], row["place"], _fate(row))
        for row in result["memories"]
    ]
    if rows:
        show_table(["Row", "Title", "Category", "Importance", "From", "Is"], rows, wrap=["Title", "From"])
    added, repeats = counted(result["created"], "memory", "memories"), counted(result["duplicates"], "repeat")
    say(
        f"Dry run: would add {added} and skip {repeats}."
        if dry_run
        else f"Added {added} and skipped {repeats}."
    )
    if also := [f"{name}: {count:,}" for name, count in result.get("also", {}).items() if count]:
        say(f"With them come {', '.join(also)}.")
    if result["importId"]:
        say(f"To take it back, run this command with --undo {result['importId']} in place of the files.")


def _fate(row: dict[str, Any]) -> str:
    if row["duplicate"]:
        return "repeat"
    return "archived" if row["status"] == "archived" else "new"


def _show_undone(result: dict[str, Any]) -> None:
    say(f"Took back {counted(result['reversed'], 'change')}.")
    for name in result["spared"]:
        say(f"Kept, as it has changed since: {name}")
