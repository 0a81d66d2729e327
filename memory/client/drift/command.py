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
from memory.client.commands.review import Item
from memory.client.commands.terminal import counted, one_line, say, show_json
from memory.client.drift.history import History
from memory.client.drift.lost_names import Checkout, Lost, Outlived
from memory.client.drift.reporting import Doubt, accept_option, judge, show_doubts
from memory.common.checkout_names import NameKind
from memory.common.knowledge_paths import NAME_CHARS
from memory.formats.instruction_files import governed_folder


class Drifted(NamedTuple):
    """`lost` has each spelling in the text, with git's new name for it."""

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
@click.option("--since", metavar="REF", help="Only what went after this commit, as in a pull request.")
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
    doubts = list(map(_doubt, drifted))
    show_doubts(remote, "These name what the checkout no longer has:", doubts, accept)
    if reply:
        say(
            f"Reported {counted(reply['added'], 'new name')} for review, and withdrew {reply['withdrawn']:,}."
        )
    say(f"{judge(doubts, accept)} Checked {counted(len(texts), 'text')}.")


def find_drift(history: History, texts: Sequence[Item]) -> list[Drifted]:
    checkout = Checkout(history.now, history.deleted, history.lost_command)
    found = [
        (text, checkout.lost(text["text"], text["paths"], _folders(text), _outlived(history, text)))
        for text in texts
    ]
    every = {lost for _, losses in found for lost in losses if lost.place}
    # What git ignores is made by a build, or by each developer.
    ignored = history.ignored({_as_git_asks(lost) for lost in every})
    every = {lost for lost in every if _as_git_asks(lost) not in ignored}
    moves = history.renamed({lost.place for lost in every})
    renamed = {
        lost: moves[lost.place] + lost.name.removeprefix(lost.place) for lost in every if lost.place in moves
    }
    drifted = (
        Drifted(text, {lost: renamed.get(lost) for lost in losses if not lost.place or lost in every})
        for text, losses in found
    )
    return [found for found in drifted if found.lost]


def _folders(text: Item) -> list[str]:
    """An instruction file names things from the folder that it governs, and links from its own."""
    file = text["originFile"] or ""
    return [governed_folder(file), posixpath.dirname(file)] if "/" in file else []


def _outlived(history: History, text: Item) -> Outlived:
    stored_at = datetime.fromisoformat(text["createdAt"]).timestamp() if text["createdAt"] else math.inf
    return partial(history.outlived, text["originFile"], stored_at)


def _as_git_asks(lost: Lost) -> str:
    return lost.name + "/" * (lost.kind == NameKind.FOLDER)


def _doubt(found: Drifted) -> Doubt:
    details = [
        f"The {kind} {name} {f'is now {new}' if new else 'is gone'}."
        for (kind, name), new in found.names.items()
    ]
    return Doubt(found.text, details, all(name in found.text["stillTrue"] for _, name in found.names))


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
