"""The part of `carryover connect` that turns the checkout's instruction files into memories."""

from pathlib import Path

import click

from memory.client.commands.checkout_files import pick_checkout
from memory.client.commands.importing import send_files
from memory.client.commands.options import Remote
from memory.client.commands.picked_files import Picked
from memory.client.commands.terminal import can_ask, counted, say, warn
from memory.client.failures import Failure
from memory.common.origins import Origin

_IMPORT = "`carryover import --checkout`"


def instruction_files() -> Picked | None:
    """None if this folder is no checkout, or git tracks no instruction file in it."""
    try:
        picked = pick_checkout(Path())
    except Failure:
        return None
    return picked if picked.files else None


def described(picked: Picked) -> str:
    names = [name for name, _ in picked.files]
    return f"{counted(len(names), 'instruction file')} ({', '.join(names[:3])}{', …' if names[3:] else ''})"


def offer(remote: Remote, picked: Picked, import_key: str | None) -> list[str]:
    """Imports the files if the person agrees. Returns the step that is left for them, if any.

    `import_key` is their answer in the browser: a key for yes, empty for no, None if they were not asked.
    """
    try:
        if _is_imported(remote, picked):
            if import_key:
                say(f"{remote.project} already has memories from these files, so they were not imported.")
            return []
        if import_key:
            return _import(Remote(remote.project, remote.base_url, import_key, remote.as_json), picked)
        if import_key is None and _agrees(remote, picked):
            return _import(remote, picked)
    except Failure as failure:
        return [f"Nothing was imported. {failure.message} Then run {_IMPORT}."]
    return [f"To turn this checkout's {described(picked)} into memories, run {_IMPORT}."]


def _is_imported(remote: Remote, picked: Picked) -> bool:
    memories = remote.client.get(f"{remote.place()}/memories").data["memories"]
    origins = [memory["origin"] for memory in memories if memory["origin"]]
    # Another repository of the same project may have files with the same names.
    imported = {
        origin["file"]
        for origin in origins
        if Origin(repository=origin["repository"]).may_be_from(picked.repository)
    }
    return any(name in imported for name, _ in picked.files)


def _agrees(remote: Remote, picked: Picked) -> bool:
    if remote.as_json or not can_ask():
        return False
    say(f"This checkout has {described(picked)}.")
    return click.confirm(f"Import them into {remote.project}, and raise its limit if they need it?", err=True)


def _import(remote: Remote, picked: Picked) -> list[str]:
    try:
        result = send_files(remote, picked, {"checkout": True, "raiseLimit": True}).data
    except Failure as failure:
        if failure.status != 403:
            raise
        # Whoever may preview the import lacks only the right to raise the limit. A preview names the limit.
        needed = send_files(remote, picked, {"checkout": True, "dryRun": True}).data.get("neededLimit")
        if not needed:
            raise
        return [
            f"Nothing was imported, because the files need more slots than {remote.project} has free. "
            f"Ask an admin to raise its limit to {needed:,} in Settings, then run {_IMPORT}."
        ]
    for passed_over in picked.passed_over:
        say(f"Passed over {passed_over}.")
    added = counted(result["created"], "memory", "memories")
    say(f"Imported {counted(len(picked.files), 'file')} into {remote.project} as {added}.")
    if limit := result.get("neededLimit"):
        say(f"Raised the limit to {limit:,} memories.")
    if result["importId"]:
        say(f"To take the import back, run `carryover import --undo {result['importId']}`.")
    warn(result.get("warnings", ()))
    return []
