"""`briefing --hook`: it runs as an agent starts, so it is brief, quick, and never fails.

The agent sees only stdout, so causes are printed there too.
"""

import contextlib
import hashlib
import json
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from pathlib import Path

import platformdirs

from memory.cli.client import Reply
from memory.cli.disk import replace_file
from memory.cli.failures import Failure, Outage
from memory.cli.options import Remote
from memory.cli.terminal import counted, one_line, say, show, show_json
from memory.rules.limits import HOOK_BUDGET

WAIT_SECONDS = 3

# The budget allows 9,600 bytes, which leaves 400 of Claude Code's 10,000 characters for these.
_OLD_COPY = "[Carryover is unavailable. This is a saved copy of the briefing, {age} old.]"
_THE_REST = "\nFor the whole briefing, call get_briefing or run `carryover briefing`.\n"
_CAUSE_CHARS = 1_000
_ACCESS_IS_GONE = (401, 403, 404)


def deliver(remote: Remote, budget: int | None, query: Mapping[str, object]) -> None:
    budget = HOOK_BUDGET if budget is None else min(budget, HOOK_BUDGET)
    try:
        _deliver(remote, {**query, "budget": budget})
    except Failure as failure:
        cause = f"Carryover sent no briefing. {one_line(failure.message)[:_CAUSE_CHARS]}"
        if remote.as_json:
            say(cause)
            if failure.body:
                show_json(failure.body)
        else:
            show(cause)


def _deliver(remote: Remote, query: Mapping[str, object]) -> None:
    copy = _copy_path(remote)
    try:
        reply = _in_time(lambda: remote.client.get(f"{remote.place()}/briefing", **query), remote.base_url)
    except Outage as outage:
        if not (saved := _load(copy)):
            raise
        say(outage.message)
        _show(remote, *saved)
        return
    except Failure as failure:
        if failure.status in _ACCESS_IS_GONE:
            with contextlib.suppress(OSError):
                copy.unlink()
        raise
    _show(remote, reply)
    try:
        replace_file(copy, reply.text.encode(), private=True)
    except Failure as failure:
        say(f"No copy was kept for outages. {failure.message}")


def _in_time(fetch: Callable[[], Reply], base_url: str) -> Reply:
    """A socket's timeout would bound neither the name lookup nor an answer that trickles in."""
    result: Future[Reply] = Future()

    def run() -> None:
        try:
            result.set_result(fetch())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        reply = result.result(WAIT_SECONDS)
    except TimeoutError:
        raise Outage(f"{base_url} did not answer within {WAIT_SECONDS} s: check the server.") from None
    except (KeyError, TypeError):
        reply = Reply("", {})
    if not isinstance(reply.data.get("text"), str):
        raise Failure(f"{base_url} did not answer as Carryover does: check --base-url or CARRYOVER_URL.")
    return reply


def _copy_path(remote: Remote) -> Path:
    owner = json.dumps([remote.base_url, remote.client.api_key, remote.named_project])
    return platformdirs.user_cache_path("carryover") / f"{hashlib.sha256(owner.encode()).hexdigest()}.json"


def _load(copy: Path) -> tuple[Reply, str] | None:
    """The copy, and the line that marks it. A damaged one counts as none."""
    with contextlib.suppress(OSError, ValueError):
        text = copy.read_bytes().decode()
        match json.loads(text):
            case {"text": str()} as data:
                return Reply(text, data), _OLD_COPY.format(age=_age(time.time() - copy.stat().st_mtime))
    return None


def _age(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= length:
            return counted(int(seconds // length), unit)
    return "less than a minute"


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
