"""The words that tell a person what a write did."""

from collections.abc import Iterator, Sequence

from django.utils.text import Truncator

from accounts.actor import Actor
from memory.common.refusals import Duplicate, MemoryFull
from memory.common.vocabulary import Importance, Source, Status
from memory.core.memories.notes import approve
from memory.core.memories.outcomes import Outcome
from memory.core.memories.pruned import Summary
from memory.models import Memory

_NAMED = 3
_TITLE_CHARS = 60


def counted(count: int, one: str = "memory", many: str = "memories") -> str:
    return f"{count:,} {one if count == 1 else many}"


def naming(titles: Sequence[str], total: int = 0) -> str:
    """The first few titles, quoted, and how many more there are. Give a `total` if these are not all."""
    names = [f"“{title}”" for title in titles[:_NAMED]]
    if (more := (total or len(titles)) - len(names)) > 0:
        names.append(f"{more:,} more")
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def with_effects(result: str, outcome: Outcome) -> str:
    notes = [memory for memory in outcome.superseded if memory.source == Source.LEARNED]
    effects = {
        "Pruned to make room, and now in the archive": outcome.pruned,
        "Trimmed to make room, and now in the archive": outcome.trimmed,
        "In the archive, for lack of room": outcome.crowded_out,
        "It takes the place of the learned note": notes,
        "Replaced, and now in the archive": [m for m in outcome.superseded if m.source == Source.MANUAL],
    }
    sentences = [f"{lead}: {naming([m.title for m in found])}." for lead, found in effects.items() if found]
    if outcome.similar:
        sentences.append(f"It looks like {naming([entry.title for entry in outcome.similar])}.")
    return " ".join([result, *outcome.remarks, *sentences])


def what_was_pruned(summary: Summary) -> str:
    """The first titles, and the imported files that they came from."""
    titles = [Truncator(title).chars(_TITLE_CHARS) for title in summary.titles]
    text = f"{naming(titles, summary.count)}."
    sources = [f"{count:,} came from {file}" for file, count in summary.files[:_NAMED]]
    if others := sum(count for _, count in summary.files[_NAMED:]):
        sources.append(f"{others:,} from other files")
    return f"{text} Of these, {', '.join(sources)}." if sources else text


def what_changed(outcome: Outcome, done: str) -> str:
    """`done` is a sentence with `{}` where the memories go."""
    if not outcome.changed:
        return "Nothing changed: the selection was that way already."
    return with_effects(done.format(_subject(outcome.changed)), outcome)


def what_was_restored(outcome: Outcome) -> str:
    if not outcome.memories:
        return what_changed(outcome, "")
    back = [memory for memory in outcome.changed if memory not in outcome.superseded]
    sentences = {
        "Restored {}.": [memory for memory in back if memory.status == Status.ACTIVE],
        "Took {} out of the trash, back to the archive.": [m for m in back if m.status != Status.ACTIVE],
    }
    return with_effects(
        " ".join(s.format(_subject(found)) for s, found in sentences.items() if found), outcome
    )


def _subject(memories: Sequence[Memory]) -> str:
    return naming([memories[0].title]) if len(memories) == 1 else counted(len(memories))


def what_was_added(outcome: Outcome) -> str:
    memory = outcome.memory
    repeat = f"Not added: “{memory.title}” already says this, at {memory.importance} importance."
    return with_effects(repeat if outcome.duplicate else f"Added “{memory.title}”.", outcome)


def approval_costs(actor: Actor, notes: Sequence[Memory]) -> Iterator[tuple[Importance, str]]:
    """What approving would prune, at each importance."""
    for level in Importance:
        try:
            pruned = approve(actor, notes, level, dry_run=True).displaced
        except (MemoryFull, Duplicate) as refusal:
            yield level, f"would be refused. {refusal.message}"
        else:
            yield level, f"prunes {naming([m.title for m in pruned]) if pruned else 'nothing'}"
