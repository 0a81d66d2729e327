"""The `check` command, and the listing and accepting of drift that it shares with `map --check`."""

import json
import math
import posixpath
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import click

from memory.client.commands.options import Remote, example, remote_options
from memory.client.commands.review import Item, subject
from memory.client.commands.terminal import counted, one_line, say, show, show_json, warn
from memory.client.drift.history import History
from memory.client.drift.lost_names import Lost, LostNameFinder, Predates
from memory.client.failures import Failure
from memory.common.checkout_names import NameKind
from memory.common.knowledge_paths import NAME_CHARS
from memory.formats.instruction_files import governed_folder

accept_option = click.option(
    "--accept", metavar="ID", multiple=True, help="A memory's id or a file's path that the check lets pass."
)


class DriftItem(NamedTuple):
    """A memory or file that may be out of date. `still_true` means that a reviewer has confirmed it."""

    item: Item
    details: Sequence[str]
    still_true: bool = False

    def is_named(self, ref: str) -> bool:
        """Whether an `--accept` value names this item. A shorter id than the one shown matches nothing.

        That keeps an unset variable in a CI script from accepting everything.
        """
        if self.item["memory"] is None:
            return bool(ref == self.item["path"])
        return self.item["memory"]["id"].startswith(ref.lower()) and len(ref) >= len(subject(self.item)[0])

    def passes(self, accept: Sequence[str]) -> bool:
        return self.still_true or any(map(self.is_named, accept))


class Drifted(NamedTuple):
    """A memory or file, with each lost name in it and what git says that name was renamed to, if anything."""

    text: Item
    lost: dict[Lost, str | None]

    @property
    def names(self) -> dict[tuple[NameKind, str], str | None]:
        return {(lost.kind, lost.name): new for lost, new in self.lost.items()}


@click.command(
    epilog=example("carryover check", "carryover check --since origin/main", "carryover check --report")
)
@click.argument(
    "folder", metavar="[DIR]", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option("--since", metavar="REF", help="Check only what was removed after this commit.")
@click.option("--report", is_flag=True, help="Queue the items for review. Needs approval or a write key.")
@accept_option
@remote_options
def check(remote: Remote, folder: Path, since: str | None, report: bool, accept: Sequence[str]) -> None:
    """Find memories that name what a checkout no longer has.

    Memories, notes, their paths and the always-loaded files are compared with git's history of files,
    folders, make targets and package scripts. Exits 1 on any item that is not accepted.
    """
    client, place = remote.client, remote.place()
    texts = client.get(f"{place}/drift/texts").data["texts"]
    history = History(folder, since)
    drifted = find_drift(history, texts)
    reply = client.call("POST", f"{place}/drift", _report(history, drifted, since)).data if report else None
    if remote.as_json:
        items = [
            {"memory": found.text["memory"], "name": name, "renamedTo": new}
            for found in drifted
            for (_, name), new in found.names.items()
        ]
        show_json(json.dumps({"items": items}))
    drift = list(map(_drift_item, drifted))
    show_drift(remote, "These name what the checkout no longer has:", drift, accept)
    if reply:
        say(
            f"Reported {counted(reply['added'], 'new name')} for review, and withdrew {reply['withdrawn']:,}."
        )
    say(f"{summarize_or_fail(drift, accept)} Checked {counted(len(texts), 'text')}.")


def find_drift(history: History, texts: Sequence[Item]) -> list[Drifted]:
    finder = LostNameFinder(history.current, history.deleted, history.lost_command)
    found = [
        (text, finder.lost(text["text"], text["paths"], _folders(text), _predates(history, text)))
        for text in texts
    ]
    paths = {_ignore_path(lost): lost.git_path for _, losses in found for lost in losses if lost.git_path}
    # An ignored file is not lost: a build or each developer creates it.
    ignored = history.ignored(paths)
    moves = history.renamed({git_path for path, git_path in paths.items() if path not in ignored})

    def new_name(lost: Lost) -> str | None:
        return (
            moves[lost.git_path] + lost.name.removeprefix(lost.git_path) if lost.git_path in moves else None
        )

    drifted = []
    for text, losses in found:
        if kept := [lost for lost in losses if not lost.git_path or _ignore_path(lost) not in ignored]:
            drifted.append(Drifted(text, {lost: new_name(lost) for lost in kept}))
    return drifted


def _folders(text: Item) -> list[str]:
    """The folders that an instruction file's paths may be relative to: the one it governs, and its own."""
    file = text["originFile"] or ""
    return [governed_folder(file), posixpath.dirname(file)] if "/" in file else []


def _predates(history: History, text: Item) -> Predates:
    stored_at = datetime.fromisoformat(text["createdAt"]).timestamp() if text["createdAt"] else math.inf
    return partial(history.predates, text["originFile"], stored_at)


def _ignore_path(lost: Lost) -> str:
    """A folder needs its final slash to match an ignore rule such as `build/`."""
    return lost.name + "/" * (lost.kind == NameKind.FOLDER)


def _drift_item(found: Drifted) -> DriftItem:
    details = [
        f"The {kind} {name} {f'is now {new}' if new else 'is gone'}."
        for (kind, name), new in found.names.items()
    ]
    return DriftItem(found.text, details, all(name in found.text["stillTrue"] for _, name in found.names))


def _report(history: History, drifted: Sequence[Drifted], since: str | None) -> dict[str, Any]:
    names = [
        {
            "text": found.text["id"],
            "kind": lost.kind,
            "name": lost.name,
            "written": lost.written,
            "inPaths": lost.is_pattern,
            "renamedTo": new or "",
            "rewritten": lost.rewritten(new) if new else "",
        }
        for found in drifted
        for lost, new in found.lost.items()
    ]
    repo = one_line(history.root.name)[:NAME_CHARS]
    return {"firstCommit": history.identity(), "repo": repo, "partial": since is not None, "names": names}


def show_drift(remote: Remote, heading: str, drift: Sequence[DriftItem], accept: Sequence[str]) -> None:
    tell = say if remote.as_json else show
    if drift:
        tell(heading)
    for entry in drift:
        passed = " (still true)" if entry.still_true else " (accepted)" if entry.passes(accept) else ""
        tell("  " + one_line(" ".join(subject(entry.item)) + passed))
        for detail in entry.details:
            tell("    " + one_line(detail))


def summarize_or_fail(drift: Sequence[DriftItem], accept: Sequence[str]) -> str:
    """Fails if any drift is not accepted. Otherwise returns a one-sentence summary."""
    unused = (ref for ref in accept if not any(entry.is_named(ref) for entry in drift))
    warn(f'--accept "{ref}" names nothing that may be out of date.' for ref in unused)
    if failing := [entry for entry in drift if not entry.passes(accept)]:
        raise Failure(
            f"{counted(len(failing), 'item')} may be out of date. Update each, or let it pass, "
            f"as in --accept {subject(failing[0].item)[0]}."
        )
    return "All drift is accepted." if drift else "No drift."
