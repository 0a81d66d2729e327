"""The words that tell a person what a write did."""

from collections.abc import Sequence

from memory.core.memories.outcomes import Outcome
from memory.rules.vocabulary import Source

_NAMED = 3


def counted(count: int, one: str = "memory", many: str = "memories") -> str:
    return f"{count:,} {one if count == 1 else many}"


def naming(titles: Sequence[str]) -> str:
    """The first few titles, quoted, and how many more there are."""
    names = [f"“{title}”" for title in titles[:_NAMED]]
    if len(titles) > _NAMED:
        names.append(f"{len(titles) - _NAMED:,} more")
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def with_effects(result: str, outcome: Outcome) -> str:
    notes = [memory for memory in outcome.superseded if memory.source == Source.LEARNED]
    effects = {
        "Pruned to make room, and now in the archive": outcome.pruned,
        "Trimmed to make room, and now in the archive": outcome.trimmed,
        "It takes the place of the learned note": notes,
        "Replaced, and now in the archive": [m for m in outcome.superseded if m.source == Source.MANUAL],
    }
    sentences = [f"{lead}: {naming([m.title for m in found])}." for lead, found in effects.items() if found]
    if outcome.similar:
        sentences.append(f"It looks like {naming([entry.title for entry in outcome.similar])}.")
    return " ".join([result, *sentences])
