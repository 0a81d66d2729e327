"""How well texts answer a search or bear on a task: by their words, and with a model by their meaning too."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from django.db import OperationalError

from memory.core.index import ScopeIndex
from memory.core.semantic.meanings import meanings_of
from memory.core.semantic.model import ready_encoder
from memory.models import Scope
from memory.rules.search import TextIndex, match

if TYPE_CHECKING:
    from memory.embedding.encoder import Encoder, Vector

# So few are quicker made than waited for, and then a search right after a write finds it by meaning.
_EMBEDDED_ON_THE_SPOT = 8

Collection = tuple[Scope, TextIndex]


class Meaning(NamedTuple):
    encoder: "Encoder"
    vector: "Vector"


def meaning_of(query: str) -> Meaning | None:
    """The slow part of scoring, so ask for it before locking any index."""
    encoder = ready_encoder()
    return Meaning(encoder, encoder.of_query(query)) if encoder and any(map(str.isalnum, query)) else None


def entry_collections(
    scopes: Sequence[Scope], indexes: Sequence[ScopeIndex], *, notes: bool
) -> list[Collection]:
    memories = [(scope, found.entries.memory_words) for scope, found in zip(scopes, indexes, strict=True)]
    return [*memories, (scopes[-1], indexes[-1].entries.note_words)] if notes else memories


def score(
    query: str, meaning: Meaning | None, collections: Sequence[Collection]
) -> tuple[dict[str, float], int | None]:
    """A score above zero for each text that matches, and with a model how many texts lack their vector."""
    matches = match(query, [words for _, words in collections])
    if meaning is None:
        return matches.ranked(), None
    from memory.embedding.fusion import fuse

    parts = [meanings_of(scope, words, meaning.encoder) for scope, words in collections]
    for part, (_, words) in zip(parts, collections, strict=True):
        if 0 < len(part.missing) <= _EMBEDDED_ON_THE_SPOT:
            with suppress(OperationalError):
                part.embed(list(part.missing.values()))
                part.follow(words)
    fused = fuse(
        meaning.vector, [part.table for part in parts], matches.scores, meaning.encoder.least_similarity
    )
    return matches._replace(scores=fused).ranked(), sum(len(part.missing) for part in parts)
