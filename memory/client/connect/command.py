"""`carryover connect`: sets up the agent clients in this folder, and offers to import its instructions."""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from memory.client import saved_login
from memory.client.commands.importing import send_files
from memory.client.commands.options import Remote, example, remote_options
from memory.client.commands.picked_files import Picked, pick_checkout
from memory.client.commands.terminal import can_ask, counted, say, show, show_json, warn
from memory.client.connect import check as connect_check
from memory.client.connect import edits as client_edits
from memory.client.connect import target as connect_target
from memory.client.connect.edits import Edit
from memory.client.failures import Failure
from memory.common.everyday_tools import EVERYDAY
from memory.common.origins import is_same_repository
from memory.formats.clients.catalog import ALIASES, CLIENTS, PROMPTS_NOTICE, AgentClient, Target
from memory.formats.clients.hooks import PROGRAM
from memory.formats.clients.parts import BRIDGE

_IMPORT = "`carryover import --checkout`"


@click.command(
    epilog=example(
        "carryover connect --base-url https://memory.example.com",
        "carryover connect codex --check",
        "carryover connect --remove",
    )
)
@click.argument(
    "name", metavar="[CLIENT]", required=False, type=click.Choice([*CLIENTS, *ALIASES], case_sensitive=False)
)
@click.option("--check", is_flag=True, help="Change nothing, and test the hook and the MCP bridge.")
@click.option("--remove", is_flag=True, help="Remove what this command added.")
@click.option(
    "--subfolders",
    is_flag=True,
    help="Also brief Claude Code and Gemini CLI when they start in a subfolder, by a hook in your own "
    "settings. With --remove, take out only that hook.",
)
@remote_options
def connect(remote: Remote, name: str | None, check: bool, remove: bool, subfolders: bool) -> None:
    """Set up the agent clients in this folder.

    CLIENT is claude-code, codex, gemini, cursor, copilot or opencode. Without it, this sets up every client
    that you use, logs you in if necessary, and imports the checkout's instruction files, all with one
    approval in the browser. It keeps the clients' other settings, and never writes a key into their files.
    """
    if check and remove:
        raise click.UsageError("Give --check or --remove, not both.")
    named = [CLIENTS[ALIASES.get(name, name)]] if name else []
    if remove:
        _remove(remote, named or list(CLIENTS.values()), subfolders=subfolders)
    elif check:
        clients = named or [client for client in CLIENTS.values() if client_edits.is_set_up(client)]
        if not clients:
            raise Failure("No client is set up in this folder: run `carryover connect`.")
        connect_check.check(connect_target.choose(remote, clients, is_guided=not named), clients)
    else:
        _set_up(remote, named or _clients_in_use(), is_guided=not named, subfolders=subfolders)


def _clients_in_use() -> list[AgentClient]:
    if Path.cwd() == Path.home().resolve():
        raise Failure("This is your home folder, whose settings apply everywhere: run this in a checkout.")
    found = [
        client
        for client in CLIENTS.values()
        if any(map(os.path.exists, client.marker_paths))
        or any(map(shutil.which, client.programs))
        or client_edits.is_set_up(client)
    ]
    if not found:
        raise Failure(
            f"Found no agent client in this folder or on the PATH: name one of {', '.join(CLIENTS)}."
        )
    say(f"Found {_labels(found)}.")
    return found


def _set_up(remote: Remote, clients: Sequence[AgentClient], *, is_guided: bool, subfolders: bool) -> None:
    remote = connect_target.choose(remote, clients, is_guided=is_guided)
    files = _instruction_files() if is_guided else None
    # This stays None unless the user is asked about the import in the browser.
    import_key = None
    if connect_target.needs_login(remote, is_guided=is_guided):
        if files:
            say(f"This checkout has {_described(files)}. The same approval can import them.")
        remote, import_key = connect_target.log_in(remote, with_import=bool(files))
    target = connect_target.target_of(remote)
    edits = client_edits.set_up(clients, target) + client_edits.for_subfolders(clients if subfolders else [])
    client_edits.write(edits)
    try:
        saved_login.trust(target.address)
    except Failure as failure:
        warn([f"{failure.message} Set CARRYOVER_URL wherever CARRYOVER_API_KEY is set."])
    if not remote.as_json:
        _show_edits(edits)
    if allowing := [client for client in clients if client.allows_tools]:
        say(f"Allowed without a question in {_labels(allowing)}: {', '.join(EVERYDAY)}.")
    say(PROMPTS_NOTICE)
    steps = [*_keys_to_revoke(edits), *_steps_left(clients, target)]
    if files:
        steps += _offer_import(remote, files, import_key)
    command = target.connect_command("" if is_guided else clients[0].name)
    if lacking := [client for client in clients if client_edits.lacks_user_hook(client)]:
        steps.append(
            f"If you start {_labels(lacking)} in subfolders, add a hook to your own settings. "
            f"It acts only in connected checkouts: {command} --subfolders"
        )
    steps.append(f"Try the set-up: {command} --check")
    if remote.as_json:
        allowed = {client.name: [*EVERYDAY] if client.allows_tools else () for client in clients}
        show_json(json.dumps({"files": _listed(edits), "allowed": allowed, "nextSteps": steps}))
    say("Left for you to do:")
    for number, step in enumerate(steps, 1):
        say(f"{number}. {step}")


def _remove(remote: Remote, clients: Sequence[AgentClient], *, subfolders: bool) -> None:
    edits = (
        client_edits.for_subfolders(clients, remove=True) if subfolders else client_edits.take_out(clients)
    )
    client_edits.write(edits)
    if remote.as_json:
        show_json(json.dumps({"files": _listed(edits)}))
    elif edits:
        _show_edits(edits)
    else:
        say("There is nothing to remove in this folder.")
    warn(_keys_to_revoke(edits))


def _steps_left(clients: Sequence[AgentClient], target: Target) -> Iterator[str]:
    if missing := [f"`{name}`" for name in (BRIDGE[0], PROGRAM) if not shutil.which(name)]:
        yield f"Put {' and '.join(missing)} on the PATH: the clients run them from there."
    yield from dict.fromkeys(
        filter(None, (connect_check.missing_login(client, target) for client in clients))
    )
    yield from (client.next_step for client in clients)


def _keys_to_revoke(edits: Sequence[Edit]) -> Iterator[str]:
    for edit in edits:
        if connect_target.KEY.search(edit.text):
            is_left = connect_target.KEY.search((edit.after or b"").decode(errors="replace"))
            fact = "holds an API key: take it out, and" if is_left else "held an API key, which git may keep:"
            yield f"{edit.path} {fact} revoke it on the Keys page."


def _labels(clients: Sequence[AgentClient]) -> str:
    return ", ".join(client.label for client in clients)


def _listed(edits: Sequence[Edit]) -> list[dict[str, str]]:
    return [{"path": edit.path, "status": edit.outcome} for edit in edits]


def _show_edits(edits: Sequence[Edit]) -> None:
    show("\n".join(f"{edit.outcome.capitalize()} {edit.path}" for edit in edits))


def _instruction_files() -> Picked | None:
    """Returns the instruction files that git tracks here, or None if there are none or no checkout."""
    try:
        picked = pick_checkout(Path())
    except Failure:
        return None
    return picked if picked.files else None


def _described(picked: Picked) -> str:
    names = [name for name, _ in picked.files]
    return f"{counted(len(names), 'instruction file')} ({', '.join(names[:3])}{', …' if names[3:] else ''})"


def _offer_import(remote: Remote, picked: Picked, import_key: str | None) -> list[str]:
    """Imports the files if the user agrees. Returns the step that is left for the user to do, if any.

    `import_key` is the answer from the browser: a key for yes, empty for no, and None if nobody was asked.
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
    return [f"To turn this checkout's {_described(picked)} into memories, run {_IMPORT}."]


def _is_imported(remote: Remote, picked: Picked) -> bool:
    memories = remote.client.get(f"{remote.place()}/memories").data["memories"]
    origins = [memory["origin"] for memory in memories if memory["origin"]]
    # Another repository of the same project may have files with the same names.
    imported = {
        origin["file"] for origin in origins if is_same_repository(origin["repository"], picked.repository)
    }
    return any(name in imported for name, _ in picked.files)


def _agrees(remote: Remote, picked: Picked) -> bool:
    if remote.as_json or not can_ask():
        return False
    say(f"This checkout has {_described(picked)}.")
    return click.confirm(f"Import them into {remote.project}, and raise its limit if they need it?", err=True)


def _import(remote: Remote, picked: Picked) -> list[str]:
    try:
        result = send_files(remote, picked, {"checkout": True, "raiseLimit": True}).data
    except Failure as failure:
        if failure.status != 403:
            raise
        # If a dry run succeeds, only raising the limit was forbidden. Its reply gives the limit needed.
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
