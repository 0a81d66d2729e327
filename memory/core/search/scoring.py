"""How well texts answer a search or bear on a task: by their words, and with a model by their meaning too."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from memory.core.search.meanings import meanings_of
from memory.core.search.words import Passage, Words, match
from memory.core.search.words.inflections import inflections, needs_word_lists
from memory.core.search.words.spelling import near_spellings, unknown_words
from memory.core.search.words.terms import Query, parse, words_in
from memory.core.snapshot.current import Snapshot, prepare_snapshot, snapshot_of
from memory.core.snapshot.scopes import ScopeIndex, locked
from memory.models import Scope

if TYPE_CHECKING:
    from memory.core.search.meaning.encoder import Encoder, Vector


class Meaning(NamedTuple):
    encoder: "Encoder"
    vector: "Vector"


class Scored(NamedTuple):
    snapshot: Snapshot
    # Above zero, for each text that matches: by a memory's id, or a passage's key.
    scores: dict[str, float]
    # How many texts await their vectors. None: no model took part.
    pending: int | None
    # The passages that were searched, each with its file's path.
    passages: list[Mapping[str, tuple[str, Passage]]]
    # What was searched for, and by the word as typed, each spelling that stood in for one.
    wanted: Query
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
    hide: Callable[[Snapshot], Collection[str]] = lambda now: (),
) -> Scored:
    """`notes_of` is the author whose notes are searched, or `EVERY_AUTHOR`. `drafts_of` is that for files.

    With `respell`, a word that no text has tries a near spelling. `hide` gives the ids to leave out.
    """
    language = scopes[-1].language

    def prepare(scope: Scope, found: ScopeIndex) -> None:
        prepare_snapshot(scope, found)
        own: list[Words] = [found.entries.memory_words] if memories else []
        own += found.entries.words_of_notes(notes_of)
        own += found.files.words(drafts_of) if files else []
        for words in own:
            words.settle()
            if meaning:
                meanings_of(scope, words, meaning.encoder, changes_only=True)
        if needs_word_lists(language) or (respell and scope is scopes[-1] and any(unknown_words(query, own))):
            for words in own:
                words.list_words()

    with locked(scopes, prepare) as indexes:
        now = snapshot_of(indexes)
        homes = list(zip(scopes, indexes, strict=True))
        texts: list[tuple[Scope, Words]] = [
            (scope, found.entries.memory_words) for scope, found in homes if memories
        ]
        texts += [(scopes[-1], words) for words in indexes[-1].entries.words_of_notes(notes_of)]
        in_files = [(scope, w) for scope, found in homes if files for w in found.files.words(drafts_of)]
        texts += in_files
        searched, hidden = [words for _, words in texts], set(hide(now))
        if files:
            hidden |= indexes[-1].files.passages_to_skip(drafts_of)
        spellings = near_spellings(query, searched, hidden, language) if respell else {}
        wanted = parse(query, spellings=spellings)
        if needs_word_lists(language):
            asked = [spellings.get(word, word) for word in words_in(query)]
            wanted = wanted._replace(forms=inflections(asked, language, searched))
        matches, pending = match(wanted, searched), None
        if meaning:
            from memory.core.search.meaning.fusion import fuse

            parts = [meanings_of(scope, words, meaning.encoder) for scope, words in texts]
            tables, least = [part.table for part in parts], meaning.encoder.least_similarity
            matches = matches._replace(scores=fuse(meaning.vector, tables, matches.scores, least))
            pending = sum(len(part.missing) for part in parts)
        scores = matches.ranked()
        for key in hidden:
            scores.pop(key, None)
        return Scored(now, scores, pending, [words.passages for _, words in in_files], wanted, spellings)
