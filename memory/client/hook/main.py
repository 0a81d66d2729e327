"""`carryover-hook CLIENT` reads an event on stdin, and prints a reply in that client's JSON format.

Its own errors must never block the agent, so it catches all of them.
"""

import json
import os
import re
import sys
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

from memory.client import checkout, updates
from memory.client.deadline import Deadline
from memory.client.failures import Failure
from memory.client.hook.guards import Guards
from memory.client.hook.state import RunFiles
from memory.formats.clients.events import sender_of
from memory.formats.clients.hooks import HOOKS, PART_FLAG, PROGRAM, START_FOLDER_SETTINGS, USER_FLAG
from memory.formats.clients.loading import from_root

USAGE = f"""Usage: {PROGRAM} [--part N] {"|".join(HOOKS)} [--base-url URL] [--project ID] [--check]

An agent client runs this, with an event on stdin. `carryover connect` sets that up."""
CHECK_FLAG = "--check"
NO_BRIEFING = "Carryover sent no briefing."
_CAUSE_CHARS = 1_000
_STDIN_SECONDS = 1


def main() -> None:
    exit_code = 0

    def write(reply: str) -> None:
        nonlocal exit_code
        print(reply, flush=True)
        exit_code = 0

    try:
        arguments, part = sys.argv[1:], 1
        if arguments[:1] == [PART_FLAG]:
            arguments, part = arguments[2:], int(arguments[1])
        name, *flags = arguments or [""]
        if name not in HOOKS or "--help" in flags:
            print(USAGE, file=sys.stdout if {"-h", "--help"} & {name, *flags} else sys.stderr, flush=True)
        else:
            event = Deadline(_STDIN_SECONDS).run(sys.stdin.buffer.read, "No event came on stdin.")
            # Before a tool call, Cursor may take an empty reply as a refusal, and takes "allow" as the user's
            # approval. Exit code 1 with no reply leaves the decision to Cursor's own settings.
            exit_code = int(name == "cursor" and b'"preToolUse"' in event)
            respond(name, flags, event, write, part)
    except Exception as error:
        cause = error.message if isinstance(error, Failure) else type(error).__name__
        print(f"{PROGRAM} stopped: {cause}", file=sys.stderr, flush=True)
    finally:
        # Exit without the usual clean-up, since a request that timed out may still be running in a thread.
        os._exit(exit_code)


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
    if not event or part > hooks.start_hooks:
        return
    is_check, is_before = CHECK_FLAG in flags, event.kind == "before_tool"
    started_in = checkout.start_folder(hooks, event)
    if client != name and _has_own_hook(client, started_in):
        return
    if USER_FLAG in flags:
        # The hook in the user's own settings names no project, so it takes the flags of the checkout's hook.
        flags = _flags_from_above(client, started_in) if client == name else []
        if not flags:
            return
    project, server = _project_and_server(flags)
    files = RunFiles(server, project, event)
    if is_before:
        paths = checkout.relative_paths(event.paths, event.folder, started_in)
        if not Guards(event, files.state.load(), files).matching(paths):
            return
    # Most tool calls match no guard and return above, so they need not wait for these slower imports.
    from memory.client.destination import Destination
    from memory.client.hook.delivery import START_SECONDS, Delivery, GuardDelivery, ask

    def tell(text: str, problem: str = "") -> None:
        # The update notice is given only once, so keep it for a reply that the user will see.
        is_shown = "systemMessage" in hooks.reply(sent, text, "any problem")
        if is_shown and event.kind == "start" and not is_check:
            problem = problem or updates.take_notice()
        write(json.dumps(hooks.refuse(text) if is_before else hooks.reply(sent, text, problem)))

    try:
        to = Destination.trusted(project or None, server or None)
        if is_check:
            # No model reads this briefing, so ask for the stable one, which leaves no receipt.
            tell(ask(to, Deadline(START_SECONDS), "GET", "briefing?stable=True")["text"])
        else:
            (GuardDelivery if is_before else Delivery)(client, event, to, files, tell, part).deliver()
    except Failure as failure:
        if event.kind == "start" and part == 1:
            problem = f"{NO_BRIEFING} {' '.join(failure.message[:_CAUSE_CHARS].split())}"
            tell(problem, problem)


def _has_own_hook(client: str, started_in: str) -> bool:
    """Cursor and Copilot run Claude Code's hooks too. If they have their own, only that one should answer."""
    folders = {started_in, checkout.root_of(started_in)}
    files = (file for folder in folders for file in Path(folder).glob(HOOKS[client].own_files))
    return any(file.is_file() and f"{PROGRAM} {client}".encode() in file.read_bytes() for file in files)


def _flags_from_above(client: str, started_in: str) -> list[str]:
    """Returns the flags of the hook in the nearest connected folder above `started_in`, within its checkout.

    If the client started in a connected folder, it returns none, because that folder's own hook runs too.
    """
    start = Path(started_in).resolve()
    for folder in reversed(from_root(start)):
        file = folder / START_FOLDER_SETTINGS[client]
        text = file.read_text("utf-8", "replace") if file.is_file() else ""
        if hook := re.search(rf'{PROGRAM} {client}([^";|&]*)', text):
            flags = [word.strip("'") for word in hook[1].split()]
            return [] if folder == start or USER_FLAG in flags else flags
    return []


def _project_and_server(flags: Sequence[str]) -> tuple[str, str]:
    """Reads --project and --base-url. Other arguments are ignored, since each shell adds different ones."""
    words = [word for flag in flags for word in (flag.split("=", 1) if flag.startswith("--") else [flag])]
    given = dict(pairwise(words))
    return given.get("--project", ""), given.get("--base-url", "")
