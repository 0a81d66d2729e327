"""Keeps a run's latest prompts, with secrets redacted, so that they can be sent with the files it opens."""

import os
import re
from typing import NamedTuple

from memory.client.hook.state import RunFiles
from memory.common.inputs import both_ends
from memory.common.limits import QUERY_CHARS
from memory.common.secrets import redact
from memory.formats.clients.events import Event

# A long prompt is redacted before it is cut to its final length, since half a secret would not be recognized.
_REDACTED_CHARS = 10 * QUERY_CHARS
# A prompt shorter than this, such as "ok go ahead", continues the task before it.
_FOLLOW_UP_CHARS = 40
# A client sends this as a prompt when work in the background ends. No person wrote it.
_NOTIFICATION = re.compile(r"\A\s*<task-notification>(.*</task-notification>|.*)", re.DOTALL)


class Prompts(NamedTuple):
    latest: str = ""
    # If `latest` is a short follow-up, the longer prompt that it continues.
    earlier: str = ""

    @property
    def task(self) -> str:
        return both_ends(f"{self.earlier}\n{self.latest}".strip(), QUERY_CHARS)


def sends_prompts() -> bool:
    return os.environ.get("CARRYOVER_PROMPTS", "").lower() not in ("0", "false", "no", "off")


def typed_text(event: Event) -> str:
    """Returns the part of the prompt that the user wrote."""
    return _NOTIFICATION.sub("", event.prompt).strip()


def latest_prompts(event: Event, files: RunFiles) -> Prompts:
    """Saves the event's prompt, if it has one. A subagent that has had none uses its parent's."""
    if not sends_prompts():
        files.prompts.drop()
        return Prompts()
    saved = files.prompts.load() or files.parent_prompts.load()
    before = Prompts(str(saved.get("prompt", "")), str(saved.get("earlier", "")))
    if event.kind != "prompt":
        return before
    written = typed_text(event)
    if not written:
        return Prompts()
    redacted, _ = redact(both_ends(written, _REDACTED_CHARS))
    prompt = both_ends(redacted, QUERY_CHARS).encode(errors="replace").decode()
    task = max(before.latest, before.earlier, key=len)
    earlier = task if len(prompt) < min(_FOLLOW_UP_CHARS, len(task)) else ""
    files.prompts.save({"prompt": prompt, "earlier": earlier})
    return Prompts(prompt, earlier)
