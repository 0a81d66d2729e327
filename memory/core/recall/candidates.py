"""The pieces of memories and files that bear on a prompt and some paths."""

from collections.abc import Callable, Sequence

from memory.core.recall.piece_index import Findable, Passages, PieceIndex
from memory.core.recall.plan import Candidate, Source
from memory.core.recall.query import Query
from memory.core.recall.ranking import rank
from memory.core.search.indexes import FileWords
from memory.core.search.meaning.index import Meaning, vector_index
from memory.core.search.words.inflections import inflections, needs_word_lists
from memory.core.search.words.terms import words_in
from memory.core.snapshot.current import Snapshot, snapshot_of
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

    def findable_in(index: ScopeIndex) -> list[Findable]:
        found: list[Findable] = []
        for group in (index.memories, index.notes_of(notes_of)):
            found.append(group.index(PieceIndex).settle())
        for files in index.files_for(notes_of):
            words = files.index(FileWords)
            words.settle()
            found.append(Passages(words, files.members, words.passages))
        return found

    def prepare(scope: Scope, index: ScopeIndex) -> None:
        for each in findable_in(index):
            each.words.settle()
            if needs_word_lists(language):
                each.words.vocabulary()
        if meaning:
            vector_index(scope, index.memories, meaning.encoder, changes_only=True)

    with locked(scopes, prepare) as indexes:
        shelves = [each for index in indexes for each in findable_in(index)]
        if needs_word_lists(language):
            searched = [shelf.words for shelf in shelves]
            query = query._replace(forms=inflections(words_in(query.prompt), language, searched))
        close = {}
        if meaning:
            from memory.core.search.meaning.vectors import closest

            groups = [(scope, index.memories) for scope, index in zip(scopes, indexes, strict=True)]
            groups.append((scopes[-1], indexes[-1].notes_of(notes_of)))
            tables = [vector_index(scope, group, meaning.encoder).table for scope, group in groups]
            close = closest(meaning.vector, tables, meaning.encoder.least_similarity)
        now = snapshot_of(scopes, indexes)
        allowed, drafts = may_send(now), now.drafts.get(notes_of or "", {})

        def is_wanted(source: Source) -> bool:
            # An author's draft takes the place of the team's file.
            replaced = isinstance(source, File) and drafts.get(source.path, source) != source
            return allowed(source) and not replaced

        return now, query, rank(query, shelves, close, is_wanted)
