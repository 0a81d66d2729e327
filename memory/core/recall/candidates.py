"""The pieces of memories and files that bear on a prompt and some paths."""

from collections.abc import Callable, Sequence

from memory.core.recall.piece_index import Findable, Passages
from memory.core.recall.plan import Candidate, Source
from memory.core.recall.query import Query
from memory.core.recall.ranking import rank
from memory.core.search.meanings import meanings_of
from memory.core.search.scoring import Meaning
from memory.core.search.words.inflections import inflections, needs_word_lists
from memory.core.search.words.terms import words_in
from memory.core.snapshot.current import Snapshot, prepare_snapshot, snapshot_of
from memory.core.snapshot.entry import File
from memory.core.snapshot.scopes import ScopeIndex, locked
from memory.models import Scope


def find_candidates(
    scopes: Sequence[Scope],
    query: Query,
    meaning: Meaning | None,
    may_send: Callable[[Snapshot], Callable[[Source], bool]],
    *,
    notes_of: str | None,
) -> tuple[Snapshot, Query, list[Candidate]]:
    """Best first, after the query with the inflections that were found for it.

    `notes_of` is the author whose notes and drafts are among them.
    """
    language = scopes[-1].language

    def prepare(scope: Scope, found: ScopeIndex) -> None:
        prepare_snapshot(scope, found)
        found.entries.memory_pieces.settle().words.settle()
        in_files = found.files.words(notes_of)
        for pieces in found.entries.pieces_of_notes(notes_of):
            pieces.settle().words.settle()
        if needs_word_lists(language):
            found.entries.memory_pieces.words.list_words()
            for words in in_files:
                words.list_words()
        if meaning:
            meanings_of(scope, found.entries.memory_words, meaning.encoder, changes_only=True)

    with locked(scopes, prepare) as indexes:
        shelves: list[Findable] = [found.entries.memory_pieces.settle() for found in indexes]
        shelves += [pieces.settle() for pieces in indexes[-1].entries.pieces_of_notes(notes_of)]
        shelves += [
            Passages(words, found.files.files, words.passages)
            for found in indexes
            for words in found.files.words(notes_of)
        ]
        if needs_word_lists(language):
            searched = [shelf.words for shelf in shelves]
            query = query._replace(forms=inflections(words_in(query.prompt), language, searched))
        close = {}
        if meaning:
            from memory.core.search.meaning.fusion import closest

            texts = [
                (scope, found.entries.memory_words) for scope, found in zip(scopes, indexes, strict=True)
            ]
            texts += [(scopes[-1], words) for words in indexes[-1].entries.words_of_notes(notes_of)]
            tables = [meanings_of(scope, words, meaning.encoder).table for scope, words in texts]
            close = closest(meaning.vector, tables, meaning.encoder.least_similarity)
        now = snapshot_of(indexes)
        allowed, drafts = may_send(now), now.drafts.get(notes_of or "", {})

        def is_wanted(source: Source) -> bool:
            # An author's draft takes the place of the team's file.
            replaced = isinstance(source, File) and drafts.get(source.path, source) != source
            return allowed(source) and not replaced

        return now, query, rank(query, shelves, close, is_wanted)
