"""`carryover connect`: sets up agent clients in the current folder."""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from memory.client import trusted_servers
from memory.client.commands.options import Remote, example, remote_options
from memory.client.commands.terminal import say, show, show_json, warn
from memory.client.connect import check as connect_check
from memory.client.connect import edits as client_edits
from memory.client.connect import importing
from memory.client.connect import target as connect_target
from memory.client.connect.edits import Edit
from memory.client.failures import Failure
from memory.common.everyday_tools import EVERYDAY
from memory.formats.clients import commands
from memory.formats.clients.catalog import ALIASES, CLIENTS, PROMPTS_NOTICE, Client, Target
from memory.formats.clients.hooks import PROGRAM
from memory.formats.clients.parts import BRIDGE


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
@click.option("--check", is_flag=True, help="Write nothing: run the hook and the bridge as the client would.")
@click.option("--remove", is_flag=True, help="Take out what this command added.")
@remote_options
def connect(remote: Remote, name: str | None, check: bool, remove: bool) -> None:
    """Set up the agent clients in this folder.

    With no CLIENT it finds those in use, logs in if it must, and imports the checkout's instruction files,
    all with one approval in the browser. CLIENT is claude-code, codex, gemini, cursor, copilot or opencode.
    What their files already hold is kept, and the key is never written.
    """
    if check and remove:
        raise click.UsageError("Give --check or --remove, not both.")
    named = [CLIENTS[ALIASES.get(name, name)]] if name else []
    if remove:
        _remove(remote, named or list(CLIENTS.values()))
    elif check:
        clients = named or [client for client in CLIENTS.values() if client_edits.is_set_up(client)]
        if not clients:
            raise Failure("No client is set up in this folder: run `carryover connect`.")
        connect_check.check(connect_target.choose(remote, clients, is_guided=not named), clients)
    else:
        _set_up(remote, named or _clients_in_use(), is_guided=not named)


def _clients_in_use() -> list[Client]:
    if Path.cwd() == Path.home().resolve():
        raise Failure("This is your home folder, whose settings count everywhere: run this in a checkout.")
    found = [
        client
        for client in CLIENTS.values()
        if any(map(os.path.exists, client.signs))
        or any(map(shutil.which, client.programs))
        or client_edits.is_set_up(client)
    ]
    if not found:
        raise Failure(
            f"Found no agent client in this folder or on the PATH: name one of {', '.join(CLIENTS)}."
        )
    say(f"Found {_labels(found)}.")
    return found


def _set_up(remote: Remote, clients: Sequence[Client], *, is_guided: bool) -> None:
    remote = connect_target.choose(remote, clients, is_guided=is_guided)
    files = importing.instruction_files() if is_guided else None
    # None: the person has not been asked about the import. Empty: they left it out in the browser.
    import_key = None
    if connect_target.needs_login(remote, is_guided=is_guided):
        if files:
            say(f"This checkout has {importing.described(files)}. The same approval can import them.")
        remote, import_key = connect_target.log_in(remote, with_import=bool(files))
    target = connect_target.target_of(remote)
    edits = client_edits.set_up(clients, target)
    client_edits.write(edits)
    try:
        trusted_servers.add(target.address)
    except Failure as failure:
        warn([f"{failure.message} Set CARRYOVER_URL wherever CARRYOVER_API_KEY is set."])
    if not remote.as_json:
        _show_edits(edits)
    if allowing := [client for client in clients if client.allows_tools]:
        say(f"Allowed without a question in {_labels(allowing)}: {', '.join(EVERYDAY)}.")
    say(PROMPTS_NOTICE)
    steps = [*_keys_to_revoke(edits), *_steps_left(clients, target)]
    if files:
        steps += importing.offer(remote, files, import_key)
    command = f"carryover connect {target.flags}" if is_guided else commands.connect(clients[0], target)
    steps.append(f"Try the set-up: {command} --check")
    if remote.as_json:
        allowed = {client.name: [*EVERYDAY] if client.allows_tools else () for client in clients}
        show_json(json.dumps({"files": _listed(edits), "allowed": allowed, "nextSteps": steps}))
    say("Left for you to do:")
    for number, step in enumerate(steps, 1):
        say(f"{number}. {step}")


def _remove(remote: Remote, clients: Sequence[Client]) -> None:
    edits = client_edits.take_out(clients)
    client_edits.write(edits)
    if remote.as_json:
        show_json(json.dumps({"files": _listed(edits)}))
    elif edits:
        _show_edits(edits)
    else:
        say("There is nothing to remove in this folder.")
    warn(_keys_to_revoke(edits))


def _steps_left(clients: Sequence[Client], target: Target) -> Iterator[str]:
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


def _labels(clients: Sequence[Client]) -> str:
    return ", ".join(client.label for client in clients)


def _listed(edits: Sequence[Edit]) -> list[dict[str, str]]:
    return [{"path": edit.path, "status": edit.outcome} for edit in edits]


def _show_edits(edits: Sequence[Edit]) -> None:
    show("\n".join(f"{edit.outcome.capitalize()} {edit.path}" for edit in edits))
