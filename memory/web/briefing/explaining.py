"""Says in a sentence why a previewed run was, or was not, sent one memory."""

from memory.common.globs import covering
from memory.common.vocabulary import Status
from memory.core import visibility
from memory.core.briefing.checkouts import recognize
from memory.core.briefing.plan import Withheld
from memory.core.snapshot.entry import Entry
from memory.models import Memory
from memory.web.briefing.run import PreviewRun

_WITHHELD = {
    Withheld.HELD: "This project holds every agent’s note until it is approved in Review.",
    Withheld.OTHER_AUTHOR: "Your agents did not write this note, so they get it only once it is approved.",
    Withheld.FLAGGED: "This note was flagged as wrong, and no agent gets it until Review decides.",
}


def explain(run: PreviewRun, memory: Memory) -> tuple[bool, str]:
    """Whether the run was sent any of the memory, and a sentence that says when, or why not."""
    if memory.status == Status.TRASHED:
        return False, "It is in the trash, and no agent gets what is deleted."
    if not (entry := run.snapshot.entry(str(memory.pk))):
        return False, "It is archived or has expired, and agents get only active memories."
    if when := _when_sent(run, entry):
        return True, when
    return False, _why_never_sent(run, entry) or _why_not_chosen(run, entry)


def _when_sent(run: PreviewRun, entry: Entry) -> str:
    # The number of each step that has the memory, and whether that step has all of it.
    found = [(1, not each.spans) for each in run.briefing.plan.entries if each.id == entry.id]
    for number, step in enumerate(run.steps, 1):
        found += [(number, sent.is_whole) for sent in step.sent if sent.source.id == entry.id]
    if not found:
        return ""
    steps = " and ".join(f"step {number}" for number, _ in found)
    if any(is_whole for _, is_whole in found):
        return f"It is sent in {steps}."
    return f"It is sent in parts, in {steps}: a run gets only the pieces that are general or that match."


def _why_never_sent(run: PreviewRun, entry: Entry) -> str:
    """A reason that holds whatever the prompt says."""
    checkout = recognize(run.snapshot, run.repository, list(run.loaded.values()))
    if withheld := visibility.withheld_notes(run.actor, run.scope, run.snapshot).get(entry.id):
        return _WITHHELD[withheld]
    if checkout.is_foreign(entry):
        return "It was imported from another repository, and a run gets only the rules of its own."
    if checkout.is_loaded(entry, ()):
        return f"The client reads {entry.origin.file} by itself, so Carryover does not repeat it."
    return ""


def _why_not_chosen(run: PreviewRun, entry: Entry) -> str:
    if entry.commands and not entry.learned:
        return f"It waits for a command that matches {', '.join(entry.commands)}, and this run has none."
    if covered := [path for path in run.files if covering(entry.paths, path)]:
        return f"It applies to {covered[0]}, but it did not match the task well enough to get room there."
    if entry.paths:
        return f"It applies only to {', '.join(entry.paths)}, and this run opens no such file."
    if any(each.id == entry.id for each in run.briefing.plan.omitted):
        reason = f"It did not fit in the briefing’s {run.briefing.plan.budget:,} tokens"
    else:
        reason = "The briefing has only the main general rules of imported files"
    return f"{reason}, and nothing later in this run matched it well enough."
