"""`carryover-hook CLIENT` reads an event on stdin, prints the client's JSON, and always exits with 0."""

import json
import os
import re
import sys
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from memory.client import checkout, updates
from memory.client.deadline import Deadline
from memory.client.failures import Failure
from memory.client.hook.guards import Guards
from memory.formats.clients.events import Event, sender_of
from memory.formats.clients.hooks import HOOKS, PART_FLAG, PROGRAM, START_FOLDER_SETTINGS, USER_FLAG
from memory.formats.clients.loading import from_root

if TYPE_CHECKING:
    from memory.client.destination import Destination

USAGE = f"""Usage: {PROGRAM} [--part N] {"|".join(HOOKS)} [--base-url URL] [--project ID] [--check]

An agent client runs this, with an event on stdin. `carryover connect` sets that up."""
CHECK_FLAG = "--check"
NO_BRIEFING = "Carryover sent no briefing."
_CAUSE_CHARS = 1_000
_STDIN_SECONDS = 1


def main() -> None:
    try:
        arguments, part = sys.argv[1:], 1
        if arguments[:1] == [PART_FLAG]:
            arguments, part = arguments[2:], int(arguments[1])
        name, *flags = arguments or [""]
        if name not in HOOKS or "--help" in flags:
            print(USAGE, file=sys.stdout if {"-h", "--help"} & {name, *flags} else sys.stderr, flush=True)
        else:
            event = Deadline(_STDIN_SECONDS).run(sys.stdin.buffer.read, "No event came on stdin.")
            respond(name, flags, event, lambda reply: print(reply, flush=True), part)
    except Exception as error:
        cause = error.message if isinstance(error, Failure) else type(error).__name__
        print(f"{PROGRAM} stopped: {cause}", file=sys.stderr, flush=True)
    finally:
        # Exit without the usual clean-up, since a request that timed out may still be running in a thread.
        os._exit(0)


def respond(
    name: str, flags: Sequence[str], stdin: bytes, write: Callable[[str], None], part: int = 1
) -> None:
    """Answers one event. `part` is this hook's number, where a client runs several hooks at its start."""
    if os.environ.get("CARRYOVER_OFF", "").lower() in ("1", "true", "yes", "on"):
        return
    try:
        sent = json.loads(stdin.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError):
        return
    if not isinstance(sent, dict):
        return
    client = sender_of(sent) if name == "claude-code" else name
    hooks = HOOKS[client]
    event = hooks.read(sent)
    if not event or part > hooks.start_hooks or (client != name and _has_own_hook(client, event)):
        return
    if USER_FLAG in flags and (client != name or not (flags := _flags_from_above(client, event))):
        return
    guards, is_before = Guards(event, _project_and_server(flags)), event.kind == "before_tool"
    if is_before and not guards.matching(_edited_paths(client, event)):
        return
    # The hook runs before every command, and nearly always ends above. So the slower imports come only now.
    from memory.client.hook.delivery import START_SECONDS, Delivery, ask
    from memory.client.hook.stopping import Stopping

    def tell(text: str, problem: str = "") -> None:
        # The update notice is given only once, so keep it for a reply that the person will see.
        is_shown = "systemMessage" in hooks.reply(sent, text, "any problem")
        if is_shown and event.kind == "start" and CHECK_FLAG not in flags:
            problem = problem or updates.take_notice()
        write(json.dumps(hooks.refuse(text) if is_before else hooks.reply(sent, text, problem)))

    try:
        to = trusted_destination(flags)
        if CHECK_FLAG in flags:
            # No model reads this briefing, so ask for the stable one, which leaves no receipt.
            tell(ask(to, Deadline(START_SECONDS), "GET", "briefing?stable=True")["text"])
        else:
            (Stopping if is_before else Delivery)(client, event, to, tell, guards, part).deliver()
    except Failure as failure:
        if event.kind == "start" and part == 1:
            problem = f"{NO_BRIEFING} {' '.join(failure.message[:_CAUSE_CHARS].split())}"
            tell(problem, problem)


def _edited_paths(client: str, event: Event) -> list[str]:
    started_in = checkout.start_folder(HOOKS[client], event)
    found = (checkout.relative(path, event.folder or started_in, started_in) for path in event.paths)
    return list(filter(None, found))


def _has_own_hook(client: str, event: Event) -> bool:
    """Whether a client that also runs Claude Code's hooks has its own hook, which then handles the event."""
    folder = checkout.start_folder(HOOKS[client], event)
    files = (
        file for top in {folder, checkout.root_of(folder)} for file in Path(top).glob(HOOKS[client].own_files)
    )
    return any(file.is_file() and f"{PROGRAM} {client}".encode() in file.read_bytes() for file in files)


def _flags_from_above(client: str, event: Event) -> list[str]:
    """The server and project of the nearest connected folder above the client's own, within its checkout.

    There are none if the client started in a connected folder, because that folder's hook runs too.
    """
    start = Path(checkout.start_folder(HOOKS[client], event)).resolve()
    for folder in reversed(from_root(start)):
        file = folder / START_FOLDER_SETTINGS[client]
        text = file.read_text("utf-8", "replace") if file.is_file() else ""
        if hook := re.search(rf'{PROGRAM} {client}([^";|&]*)', text):
            flags = [word.strip("'") for word in hook[1].split()]
            return [] if folder == start or USER_FLAG in flags else flags
    return []


def trusted_destination(flags: Sequence[str]) -> "Destination":
    from memory.client.destination import Destination

    project, server = _project_and_server(flags)
    return Destination.trusted(project or None, server or None)


def _project_and_server(flags: Sequence[str]) -> tuple[str, str]:
    """Reads --project and --base-url. Other arguments are ignored, since each shell adds different ones."""
    words = [word for flag in flags for word in (flag.split("=", 1) if flag.startswith("--") else [flag])]
    given = dict(pairwise(words))
    return given.get("--project", ""), given.get("--base-url", "")
