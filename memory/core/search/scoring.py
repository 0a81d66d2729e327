"""How well texts match a search or a task: by their words, and also by their meaning if there is a model."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple, cast

from memory.common.vocabulary import Language
from memory.core.search.indexes import EntryWords, FileWords
from memory.core.search.meaning.index import Meaning, vector_index
from memory.core.search.meaning.vectors import fuse
from memory.core.search.words.inflections import inflections
from memory.core.search.words.passages import Passage
from memory.core.search.words.ranking import match
from memory.core.search.words.spelling import near_spellings
from memory.core.search.words.terms import SearchQuery, parse, words_in
from memory.core.search.words.text_index import TextIndex
from memory.core.snapshot.authors import EVERY_AUTHOR
from memory.core.snapshot.current import Snapshot, snapshot_of
from memory.core.snapshot.groups import Group
from memory.core.snapshot.scopes import ScopeIndex, locked
from memory.models import Scope


class Scored(NamedTuple):
    snapshot: Snapshot
    # A score above zero for each text that matches, by a memory's id or a passage's key.
    scores: dict[str, float]
    # How many texts match. With `most`, this may be more than have a score.
    match_count: int
    # How many texts have no vector yet, or None if no model was used.
    pending: int | None
    # For each group of files that was searched, its passages by key.
    passages: list[Mapping[str, Passage]]
    wanted: SearchQuery
    # The spelling that was searched for in place of each misspelt word.
    spellings: dict[str, str]


def score_texts(
    scopes: Sequence[Scope],
    query: str,
    meaning: Meaning | None,
    *,
    memories: bool,
    notes_of: str | None,
    files: bool,
    drafts_of: str | None = None,
    respell: bool = False,
    most: int | None = None,
    hide: Callable[[Snapshot], Collection[str]] = lambda snapshot: (),
) -> Scored:
    """`notes_of` and `drafts_of` name the author whose notes and drafts are searched, or `EVERY_AUTHOR`.

    With `respell`, a word that no text has is replaced by a near spelling. `hide` returns ids to leave out.
    Pass `most` if you need the scores of only that many of the best texts.
    """
    language = scopes[-1].language

    def searched_in(index: ScopeIndex) -> list[tuple[Group[Any], type[EntryWords | FileWords]]]:
        entries = [index.memories, index.notes_of(notes_of)] if memories else [index.notes_of(notes_of)]
        in_files = [(group, FileWords) for group in index.files_for(drafts_of) if files and group.members]
        return [*((group, EntryWords) for group in entries if group.members), *in_files]

    def prepare(scope: Scope, index: ScopeIndex) -> bool:
        for group, kind in searched_in(index):
            if group.build(kind):
                return True
            if meaning:
                vector_index(scope, group, meaning.encoder, changes_only=True)
        return False

    with locked(scopes, prepare) as indexes:
        snapshot = snapshot_of(scopes, indexes)
        parts = [
            (scope, *part)
            for scope, index in zip(scopes, indexes, strict=True)
            for part in searched_in(index)
        ]
        searched = [cast(TextIndex, group.index(kind)) for _, group, kind in parts]
        hidden = set(hide(snapshot))
        if files:
            hidden |= _repeated_passages(indexes[-1], drafts_of)
        spellings = near_spellings(query, searched, hidden, language) if respell else {}
        wanted = parse(query, spellings=spellings)
        if language != Language.ENGLISH:
            asked = [spellings.get(word, word) for word in words_in(query)]
            wanted = wanted._replace(forms=inflections(asked, language, searched))
        # Meanings and hidden texts change the ranking after the words have been scored.
        matches, pending = match(wanted, searched, None if meaning or hidden else most), None
        if meaning:
            vectors = [vector_index(scope, group, meaning.encoder) for scope, group, _ in parts]
            tables, least = [each.table for each in vectors], meaning.encoder.least_similarity
            matches = matches._replace(scores=fuse(meaning.vector, tables, matches.scores, least))
            pending = sum(len(each.missing) for each in vectors)
        scores = matches.ranked()
        for key in hidden:
            scores.pop(key, None)
        passages: list[Mapping[str, Passage]] = [w.passages for w in searched if isinstance(w, FileWords)]
        return Scored(snapshot, scores, len(scores) + matches.left_out, pending, passages, wanted, spellings)


def _repeated_passages(index: ScopeIndex, drafts_of: str | None) -> set[str]:
    """The keys of the passages that would be found twice, because a draft starts as a copy of a team file.

    For one author, their draft replaces the team's file. A search of every author's drafts finds the team's
    file, and only those passages of each draft that differ from it.
    """
    team, *drafts = index.files_for(drafts_of)
    drafted = {file.path for group in drafts for file in group.members.values()}
    originals = [pk for pk, file in team.members.items() if file.path in drafted] if drafted else []
    passages = {
        key: (title, text) for pk in originals for key, title, text in team.index(FileWords).texts_of(pk)
    }
    if drafts_of != EVERY_AUTHOR:
        return set(passages)
    known = set(passages.values())
    copies = (
        each for group in drafts for pk in group.members for each in group.index(FileWords).texts_of(pk)
    )
    return {key for key, title, text in copies if (title, text) in known}
