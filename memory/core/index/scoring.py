"""How well texts answer a search or bear on a task: by their words, and with a model by their meaning too."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from memory.core.index.meanings import meanings_of
from memory.core.index.scopes import locked
from memory.core.index.snapshots import Snapshot, snapshot_of
from memory.models import Scope
from memory.rules.search import Passage, match

if TYPE_CHECKING:
    from memory.embedding.encoder import Encoder, Vector


class Meaning(NamedTuple):
    encoder: "Encoder"
    vector: "Vector"


class Scored(NamedTuple):
    snapshot: Snapshot
    # Above zero, for each text that matches: by a memory's id, or a passage's key.
    scores: dict[str, float]
    # How many texts await their vectors. None: no model took part.
    pending: int | None
    # For each scope, its passages with their files' paths.
    passages: list[Mapping[str, tuple[str, Passage]]]


def score(
    scopes: Sequence[Scope], query: str, meaning: Meaning | None, *, memories: bool, notes: bool, files: bool
) -> Scored:
    with locked(scopes) as indexes:
        homes = list(zip(scopes, indexes, strict=True))
        texts = [(scope, found.entries.memory_words) for scope, found in homes if memories]
        texts += [(scopes[-1], indexes[-1].entries.note_words)] if notes else []
        texts += [(scope, found.files.words()) for scope, found in homes if files]
        matches, pending = match(query, [words for _, words in texts]), None
        if meaning:
            from memory.embedding.fusion import fuse

            parts = [meanings_of(scope, words, meaning.encoder) for scope, words in texts]
            tables, least = [part.table for part in parts], meaning.encoder.least_similarity
            matches = matches._replace(scores=fuse(meaning.vector, tables, matches.scores, least))
            pending = sum(len(part.missing) for part in parts)
        return Scored(snapshot_of(indexes), matches.ranked(), pending, [i.files.passages for i in indexes])
