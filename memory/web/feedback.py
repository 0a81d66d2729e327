"""The words that tell a person what else a write did."""

from memory.core.outcomes import Outcome
from memory.rules.vocabulary import Source
from memory.web.undo import naming


def counted(count: int, one: str = "memory", many: str = "memories") -> str:
    return f"{count:,} {one if count == 1 else many}"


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
