"""How well texts answer a search or bear on a task: by their words, and with a model by their meaning too."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from django.db import DatabaseError

from memory.core.index import ScopeIndex
from memory.core.search.backlog import embed_the_last_few
from memory.core.search.meanings import meanings_of
from memory.core.search.model import configured
from memory.models import Scope
from memory.rules.search import TextIndex, match

if TYPE_CHECKING:
    from memory.embedding.encoder import Encoder, Vector

Collection = tuple[Scope, TextIndex]


class Meaning(NamedTuple):
    encoder: "Encoder"
    vector: "Vector"


def meaning_of(query: str, scopes: Sequence[Scope]) -> Meaning | None:
    """All that runs the model. Ask for it before locking any index, since writes need those locks too."""
    model = configured()
    if not (model and model.encoder and any(map(str.isalnum, query))):
        return None
    try:
        # If the database takes no write just now, those texts are matched by their words.
        with suppress(DatabaseError):
            embed_the_last_few(scopes, model.encoder)
        return Meaning(model.encoder, model.encoder.of_query(query))
    except Exception as error:
        model.fail(error)
        return None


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
    fused = fuse(
        meaning.vector, [part.table for part in parts], matches.scores, meaning.encoder.least_similarity
    )
    return matches._replace(scores=fused).ranked(), sum(len(part.missing) for part in parts)
