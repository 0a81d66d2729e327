"""Finds the pieces of memories and files that are worth sending for a prompt and some opened files.

A piece's worth adds up how well it and its memory match the prompt and the paths, as shares of the best,
and its own merit. The weights were chosen on the delivery benchmark, starting from a logistic regression.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, repeat
from typing import NamedTuple

from memory.common.limits import BYTES_PER_TOKEN
from memory.common.text import byte_size
from memory.core.recall.pieces import Covered, Findable, source_of
from memory.core.recall.plan import Candidate, Recallable, Sent, bullet_for
from memory.core.recall.query import RecallQuery
from memory.core.search.words.ranking import Bm25, holder_count, postings_with_forms
from memory.core.search.words.terms import Forms, searchable, terms, with_parts
from memory.core.search.words.text_index import Posting
from memory.core.snapshot.entry import Entry, File, indented

# The weights of how well the piece itself matches, and how well its whole memory does.
PROMPT = (3.2, 1.5)
PATH = (2.0, 0.4)
# The embedding model scores whole memories, not pieces, so it weighs little unless no word matches.
MEANING = 0.7
# At this similarity, a memory is on the prompt's subject even if they share no word.
CLOSE = 0.5
LEAST_WORTH = {"prompt": 1.0, "file": 1.9}
# Imported sections were written to be read whole, so a run's first files bring them more freely.
LEAST_IMPORTED_WORTH = {"prompt": 1.7, "file": 1.2}
# The least worth of an imported piece rises with the share of the covering memories that the run has had, and
# is out of reach past `MOST_SHARE`. The rise begins only after `FREE_CHARS`, about one briefing.
RISE, MOST_SHARE, FREE_CHARS = 1.0, 0.8, 5_000
# The most that it rises for paths that are new to the run, so that a late folder still gets its main rules.
NEW_FOLDER_RISE = 1.8
# At a file, the least worth rises by this for memories that also cover an earlier file.
NEIGHBOUR = 0.3
# A prompt names a piece's subject if the piece has this share of its keywords, weighted by their rarity.
SUBJECT_SHARE = 0.6
# The tokens of imported text that each of a prompt's keywords may bring, so that a follow-up brings little.
KEYWORD_TOKENS = 150
# Unless its memory's paths match a file, a piece must score at least this share of the best match.
LEAST_MATCH = 0.15
# If the memories for an opened file's paths total at most this, they are sent whatever the prompt says.
SHORT_SCOPE_CHARS = 2_000
SATURATION, LENGTH_WEIGHT = 1.0, 0.6

# Limits on one recall's work: postings read, pieces scored by words, pieces scored by paths, and terms.
MOST_POSTINGS = 3_000
MOST_WEIGHED = 200
MOST_COVERED = 400
MOST_TERMS = 60


class _Match(NamedTuple):
    """The scores of pieces by key, and of whole memories and files by id, as shares of the best score."""

    pieces: dict[str, float]
    sources: dict[str, float]
    # The query's keywords that each piece has, and the rarity of each keyword that any piece has.
    keywords: Mapping[str, list[str]]
    rarities: dict[str, float]


_NO_MATCH = _Match({}, {}, {}, {})


def rank(
    query: RecallQuery,
    indexes: Sequence[Findable],
    meanings: Mapping[str, float],
    may_send: Callable[[Recallable], bool],
    had: Mapping[Entry, int],
) -> list[Candidate]:
    """The pieces worth sending, best first.

    `meanings` has memories' similarity to the prompt, from 0 to 1. `had` has the characters that the run
    was already sent of each imported memory.
    """
    covered, pool = _covered([*query.opened, *query.named], indexes)
    by_prompt = _match(query.prompt_terms, query.keywords, query.forms, indexes, pool)
    if not _is_about_the_project(query, by_prompt, indexes) and not any(
        close >= CLOSE for close in meanings.values()
    ):
        by_prompt, meanings = _NO_MATCH, {}
        if not query.opened and not covered:
            return []
    by_path = _match(query.path_terms, frozenset(), query.forms, indexes, pool)
    # With no prompt to go by, the paths' words count for more.
    path_weights = PATH if by_prompt.pieces else (1.5 * PATH[0], 1.5 * PATH[1])
    meaning_weight = MEANING if by_prompt.pieces else PROMPT[0]
    keys = {*pool, *_best(by_prompt.pieces, MOST_WEIGHED), *_best(by_path.pieces, MOST_WEIGHED)}
    for source_id in [*_best(by_prompt.sources, 10), *meanings]:
        keys.update(key for index in indexes for key in index.keys_of(source_id))

    familiar, _ = _covered(query.touched, indexes)
    rise = _rise(had, familiar | covered, indexes)
    is_reopened = bool(query.opened) and set(query.opened) <= set(query.touched)
    event, ranked = "file" if query.opened else "prompt", []
    for key, index in _with_their_indexes(keys, indexes):
        source_id = source_of(key)
        path_match, close = covered.get(source_id), meanings.get(source_id, 0)
        of_prompt, of_path = by_prompt.pieces.get(key, 0), by_path.pieces.get(key, 0)
        if not (path_match or of_prompt >= LEAST_MATCH or of_path >= LEAST_MATCH or close >= LEAST_MATCH):
            continue
        found = index.candidate(key)
        source = found.source
        if isinstance(source, Entry) and source.paths and not path_match:
            if query.opened:
                continue
            if not (source_id in familiar or close >= CLOSE or _names_subject(query, by_prompt, key, source)):
                continue
        if (is_reopened and _is_imported(source)) or not may_send(source) or _is_other_rows(found, query):
            continue
        matched = (
            (PROMPT[0] * of_prompt + PROMPT[1] * by_prompt.sources.get(source_id, 0))
            + (path_weights[0] * of_path + path_weights[1] * by_path.sources.get(source_id, 0))
            + meaning_weight * close
        )
        worth = matched + found.merit
        needed = LEAST_WORTH[event]
        if isinstance(source, Entry) and _is_imported(source):
            is_new_folder = source.paths and source_id not in familiar
            needed = LEAST_IMPORTED_WORTH[event] + (min(rise, NEW_FOLDER_RISE) if is_new_folder else rise)
        needed += NEIGHBOUR * bool(query.opened and source_id in familiar)
        if path_match:
            worth += 0.2 + 0.3 * max(0, math.log(8_000 / path_match.size)) + (0 if by_prompt.pieces else 1)
            needed = -math.inf if path_match.size <= SHORT_SCOPE_CHARS else needed
            found = found._replace(pattern=path_match.pattern)
        if worth >= needed:
            ranked.append((-worth, key, found))
    return [found for _, _, found in sorted(ranked)]


def best_within(budget: int, query: RecallQuery, ranked: Iterable[Candidate]) -> Iterator[Candidate]:
    """Yields the best pieces that fit the budget together, including those that the run already has.

    Asking again therefore brings nothing, where it would otherwise bring the next best pieces. Notes are
    counted apart, so that they cannot crowd out the team's memories.
    """
    has_paths = query.opened or query.named
    for_imported = budget if has_paths else min(budget, KEYWORD_TOKENS * max(2, len(query.keywords)))
    used, counted, labelled = {True: 0, False: 0}, set[tuple[str, str]](), set[str]()
    for found in ranked:
        source = found.source
        room = (for_imported if _is_imported(source) else budget) * BYTES_PER_TOKEN
        # Most pieces come after the room has run out. Their length shows that without measuring them.
        least = len(found.stretch.text)
        if used[source.learned] and source.id not in labelled and used[source.learned] + least > room:
            continue
        new = {(source.id, each.text) for each in (*found.leads, found.stretch)} - counted
        size = sum(byte_size(indented(text.splitlines())) for _, text in new)
        size += 0 if source.id in labelled else _label_size(source)
        if not used[source.learned] or used[source.learned] + size <= room:
            used[source.learned] += size
            counted |= new
            labelled.add(source.id)
            yield found


def _is_imported(source: Recallable) -> bool:
    return isinstance(source, Entry) and bool(source.origin.file)


def _is_other_rows(found: Candidate, query: RecallQuery) -> bool:
    """Whether these are rows of a file's table that match only through the header above them."""
    is_rows = isinstance(found.source, File) and bool(found.leads)
    return is_rows and query.every_term.isdisjoint(terms(searchable(with_parts(found.stretch.text))))


def _label_size(source: Recallable) -> int:
    return byte_size(bullet_for(Sent(source, []), None))


def _rise(had: Mapping[Entry, int], covered: Mapping[str, Covered], indexes: Sequence[Findable]) -> float:
    """How much more an imported piece must be worth, given how much of the covering memories the run has."""
    covering = sum(scope.ids[memory_id] for memory_id, scope in covered.items())
    covering += sum(index.unscoped_chars for index in indexes)
    had_chars = sum(chars for memory, chars in had.items() if memory.id in covered or not memory.paths)
    if had_chars > max(FREE_CHARS, MOST_SHARE * covering):
        return math.inf
    share = max(0, had_chars - FREE_CHARS) / max(1, covering)
    return RISE * share / (MOST_SHARE - share)


def _names_subject(query: RecallQuery, match: _Match, key: str, memory: Entry) -> bool:
    """Whether the prompt has most of the memory's title, or the piece has most of the prompt's keywords.

    Once the run has files, one word is not enough: "add tests" then means tests for those files.
    """
    least_words, shared = 2 if query.touched else 1, match.keywords.get(key, [])
    if len(shared) < least_words:
        return False
    share = sum(match.rarities[term] for term in shared) / sum(match.rarities.values())
    if share >= SUBJECT_SHARE and 2 * len(shared) >= len(query.keywords):
        return True
    title = set(terms(searchable(memory.title)))
    return len(title & query.keywords) >= max(least_words, len(title) // 2 + 1)


def _with_their_indexes(keys: set[str], indexes: Sequence[Findable]) -> Iterator[tuple[str, Findable]]:
    for index in indexes:
        here = set(filter(index.words.__contains__, keys))
        keys = keys - here
        yield from zip(here, repeat(index))


def _covered(paths: Sequence[str], indexes: Sequence[Findable]) -> tuple[dict[str, Covered], list[str]]:
    """The memories whose paths cover a file, nearest first, and the keys of their pieces."""
    matches = [(path_match, index) for index in indexes for path_match in index.covered(paths)]
    covered: dict[str, Covered] = {}
    keys: list[str] = []
    for path_match, index in sorted(matches, key=lambda pair: (-pair[0].depth, pair[0].size)):
        for memory_id in islice(path_match.ids, MOST_COVERED):
            if memory_id not in covered:
                covered[memory_id] = path_match
                keys += index.keys_of(memory_id) if len(keys) < MOST_COVERED else ()
    return covered, keys


def _match(
    weights: Mapping[str, float],
    keywords: frozenset[str],
    forms: Forms,
    indexes: Sequence[Findable],
    pool: Sequence[str],
) -> _Match:
    """BM25, rarest term first. Past `MOST_POSTINGS`, a term only adds to what is already found."""
    word_indexes = [index.words for index in indexes if index.words.text_count]
    bm25 = Bm25(word_indexes, SATURATION, LENGTH_WEIGHT)
    holders = {term: holder_count(term, forms, word_indexes) for term in weights}
    pieces: dict[str, float] = {}
    sources: dict[str, float] = {}
    keyword_hits: dict[str, list[str]] = defaultdict(list)
    room, found = MOST_POSTINGS, set[str]()
    readers: list[Callable[[str], Iterable[Posting]]] = [index.postings_of for index in word_indexes]
    for term in sorted(filter(holders.get, weights), key=holders.__getitem__)[:MOST_TERMS]:
        room -= holders[term]
        if room < 0 and pieces and not found:
            found = {*pool, *_best(pieces, MOST_WEIGHED)}
            readers = [index.postings_among(found) for index in word_indexes]
        weight, scores, best = (
            weights[term] * bm25.rarity(holders[term]),
            dict[str, float](),
            dict[str, float](),
        )
        for read in readers:
            postings = postings_with_forms(term, forms, read)
            if not found and holders[term] > MOST_POSTINGS:
                # Choose by key, because the order within an index differs between workers.
                postings = sorted(postings)[:MOST_POSTINGS]
            bm25.add_term(scores, weight, postings)
        for key, score in scores.items():
            pieces[key] = pieces.get(key, 0.0) + score
            if term in keywords:
                keyword_hits[key].append(term)
            if score > best.get(source_id := key.partition(":")[0], -1):
                best[source_id] = score
        for source_id, score in best.items():
            sources[source_id] = sources.get(source_id, 0.0) + score
    rarities = {term: weights[term] * bm25.rarity(holders[term]) for term in keywords if holders[term]}
    return _Match(_shares(pieces), _shares(sources), keyword_hits, rarities)


def _best(scores: Mapping[str, float], count: int) -> list[str]:
    """Returns the best-scoring keys, unordered. Ties are broken by key, so that all workers agree."""
    if len(scores) <= count:
        return list(scores)
    least = sorted(scores.values())[-count]
    better = [key for key, score in scores.items() if score > least]
    tied = sorted([key for key, score in scores.items() if score == least], reverse=True)
    return better + tied[: count - len(better)]


def _shares(scores: Mapping[str, float]) -> dict[str, float]:
    best = max(scores.values(), default=1)
    return {key: score / best for key, score in scores.items()}


def _is_about_the_project(query: RecallQuery, match: _Match, indexes: Sequence[Findable]) -> bool:
    """Whether the prompt is about this project. A larger vocabulary shares more words by chance."""
    known = sum(
        term in query.forms or any(index.words.holder_count(term) for index in indexes)
        for term in query.keywords
    )
    if not known:
        return False
    chance = min(0.75, max(index.words.term_count for index in indexes) / 1_300)
    # If the agent opens files, assume that it is working on the project.
    return (
        bool(query.opened)
        or query.names_code
        or any(len(found) > 1 for found in match.keywords.values())
        or known / len(query.keywords) >= chance
    )
