"""The words that tell a person what else a write did."""

from memory.core.outcomes import Outcome
from memory.web.undo import naming


def with_effects(result: str, outcome: Outcome) -> str:
    effects = {
        "Pruned to make room, and now in the archive": outcome.pruned,
        "Trimmed to make room, and now in the archive": outcome.trimmed,
        "It takes the place of the learned note": outcome.superseded,
    }
    sentences = [f"{lead}: {naming([m.title for m in found])}." for lead, found in effects.items() if found]
    if outcome.similar:
        sentences.append(f"It looks like {naming([entry.title for entry in outcome.similar])}.")
    return " ".join([result, *sentences])
