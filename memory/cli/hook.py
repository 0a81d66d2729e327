"""`briefing --hook`: it runs as an agent starts, so it is brief, quick, and never fails.

The agent sees only stdout, so causes are printed there too.
"""

import contextlib
import hashlib
import json
import time
from collections.abc import Mapping
from pathlib import Path

from memory.cli.client import Reply
from memory.cli.disk import replace_file, user_folder
from memory.cli.failures import Failure, Outage
from memory.cli.options import Remote
from memory.cli.terminal import say, show, show_json
from memory.hook.deadline import Deadline
from memory.hook.fetching import ACCESS_IS_GONE, START_SECONDS, ask, copy_marker, no_briefing
from memory.rules.limits import HOOK_BUDGET

WAIT_SECONDS = START_SECONDS

# The budget allows 9,600 bytes, which leaves 400 of Claude Code's 10,000 characters for this and a marker.
_THE_REST = "\nFor the whole briefing, call get_briefing or run `carryover briefing`.\n"


def deliver(remote: Remote, budget: int | None, query: Mapping[str, object]) -> None:
    budget = HOOK_BUDGET if budget is None else min(budget, HOOK_BUDGET)
    try:
        _deliver(remote, {**query, "budget": budget})
    except Failure as failure:
        cause = no_briefing(failure)
        if remote.as_json:
            say(cause)
            if failure.body:
                show_json(failure.body)
        else:
            show(cause)


def _deliver(remote: Remote, query: Mapping[str, object]) -> None:
    copy = _copy_path(remote)
    try:
        reply = ask(
            remote, Deadline(WAIT_SECONDS), lambda: remote.client.get(f"{remote.place()}/briefing", **query)
        )
    except Outage as outage:
        if not (saved := _load(copy)):
            raise
        say(outage.message)
        _show(remote, *saved)
        return
    except Failure as failure:
        if failure.status in ACCESS_IS_GONE:
            with contextlib.suppress(OSError):
                copy.unlink()
        raise
    _show(remote, reply)
    try:
        replace_file(copy, reply.text.encode(), private=True)
    except Failure as failure:
        say(f"No copy was kept for outages. {failure.message}")


def _copy_path(remote: Remote) -> Path:
    owner = json.dumps([remote.base_url, remote.client.api_key, remote.named_project])
    return user_folder("cache") / f"{hashlib.sha256(owner.encode()).hexdigest()}.json"


def _load(copy: Path) -> tuple[Reply, str] | None:
    """The copy, and the line that marks it. A damaged one counts as none."""
    with contextlib.suppress(OSError, ValueError):
        text = copy.read_bytes().decode()
        match json.loads(text):
            case {"text": str()} as data:
                return Reply(text, data), copy_marker(time.time() - copy.stat().st_mtime)
    return None


def _show(remote: Remote, reply: Reply, marker: str = "") -> None:
    if remote.as_json:
        show_json(reply.text)
        if marker:
            say(marker)
        return
    text = reply.data["text"]
    # A server that does not send `cut` yet still counts the memories that it left out.
    is_cut = reply.data.get("cut", reply.data.get("omittedCount"))
    show((f"{marker}\n\n" if marker else "") + text + (_THE_REST if is_cut else ""))
