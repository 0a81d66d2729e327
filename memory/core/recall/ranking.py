"""Which pieces are worth sending, best first.

A piece's worth adds up how well it and its memory match the prompt and the paths, as shares of the best,
and its own merit. The weights were chosen on the delivery benchmark, starting from a logistic regression.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, repeat
from operator import itemgetter
from typing import NamedTuple

from memory.core.recall.piece_index import Covered, Findable, source_of
from memory.core.recall.plan import Candidate, Source
from memory.core.recall.query import Query
from memory.core.search.words.ranking import Bm25, holder_count, postings_with_forms
from memory.core.search.words.terms import Forms
from memory.core.search.words.text_index import Posting
from memory.core.snapshot.entry import Entry

# A piece's own match, and its memory's.
PROMPT = (3.2, 1.5)
PATH = (2.0, 0.4)
# A model sees whole memories, so it decides only where no word matches.
MEANING = 0.7
LEAST_WORTH = {"prompt": 1.0, "file": 1.9}
# Without a path that covers it, a piece needs this share of the best match.
LEAST_MATCH = 0.15
# Rules for the opened file that together are no longer than this are sent whatever the prompt.
SHORT_SCOPE_CHARS = 2_000
SATURATION, LENGTH_WEIGHT = 1.0, 0.6

# The bounds on one recall: postings read, pieces weighed for their words, and for their paths.
MOST_POSTINGS = 3_000
MOST_WEIGHED = 200
MOST_COVERED = 400
MOST_TERMS = 60


class _Match(NamedTuple):
    """By key and by source, each as a share of the best."""

    pieces: dict[str, float]
    sources: dict[str, float]
    # The most telling terms that one piece has.
    together: int


_NO_MATCH = _Match({}, {}, 0)


def rank(
    query: Query,
    shelves: Sequence[Findable],
    meanings: Mapping[str, float],
    may_send: Callable[[Source], bool],
) -> list[Candidate]:
    """`meanings` are the memories that a model finds close to the prompt, from 0 to 1 by id."""
    for shelf in shelves:
        shelf.words.settle()
    covered, pool = _covered(query, shelves)
    by_prompt = _match(query.prompt_terms, query.telling, query.forms, shelves, pool)
    if not _is_about_this(query, by_prompt, shelves) and not any(close >= 0.5 for close in meanings.values()):
        by_prompt, meanings = _NO_MATCH, {}
        if not query.opened and not covered:
            return []
    by_path = _match(query.path_terms, frozenset(), query.forms, shelves, pool)
    # With no prompt to go by, the paths' words count for more.
    path_weights = PATH if by_prompt.pieces else (1.5 * PATH[0], 1.5 * PATH[1])
    meaning_weight = MEANING if by_prompt.pieces else PROMPT[0]
    keys = {*pool, *_best(by_prompt.pieces, MOST_WEIGHED), *_best(by_path.pieces, MOST_WEIGHED)}
    for source_id in [*_best(by_prompt.sources, 10), *meanings]:
        keys.update(key for shelf in shelves for key in shelf.keys_of(source_id))

    least, ranked = LEAST_WORTH["file" if query.opened else "prompt"], []
    for key, shelf in _shelved(keys, shelves):
        source_id = source_of(key)
        scope, close = covered.get(source_id), meanings.get(source_id, 0)
        of_prompt, of_path = by_prompt.pieces.get(key, 0), by_path.pieces.get(key, 0)
        if not (scope or of_prompt >= LEAST_MATCH or of_path >= LEAST_MATCH or close >= LEAST_MATCH):
            continue
        found = shelf.candidate(key)
        source = found.source
        elsewhere = query.opened and isinstance(source, Entry) and source.paths and not scope
        if elsewhere or not may_send(source):
            continue
        matched = (
            (PROMPT[0] * of_prompt + PROMPT[1] * by_prompt.sources.get(source_id, 0))
            + (path_weights[0] * of_path + path_weights[1] * by_path.sources.get(source_id, 0))
            + meaning_weight * close
        )
        worth = matched + found.merit
        if scope:
            worth += 0.2 + 0.3 * max(0, math.log(8_000 / scope.size)) + (0 if by_prompt.pieces else 1)
            worth = max(worth, least + worth / 100 + 0.1) if scope.size <= SHORT_SCOPE_CHARS else worth
        if worth >= least:
            ranked.append((-worth, key, found._replace(pattern=scope.pattern) if scope else found))
    return [found for _, _, found in sorted(ranked)]


def _shelved(keys: set[str], shelves: Sequence[Findable]) -> Iterator[tuple[str, Findable]]:
    for shelf in shelves:
        here = set(filter(shelf.words.__contains__, keys))
        keys = keys - here
        yield from zip(here, repeat(shelf))


def _covered(query: Query, shelves: Sequence[Findable]) -> tuple[dict[str, Covered], list[str]]:
    """The memories whose paths cover a file, nearest first, and the keys of their pieces."""
    scopes = [(scope, shelf) for shelf in shelves for scope in shelf.covered([*query.opened, *query.named])]
    covered: dict[str, Covered] = {}
    keys: list[str] = []
    for scope, shelf in sorted(scopes, key=lambda pair: (-pair[0].depth, pair[0].size)):
        for memory_id in islice(scope.ids, MOST_COVERED):
            if memory_id not in covered:
                covered[memory_id] = scope
                keys += shelf.keys_of(memory_id) if len(keys) < MOST_COVERED else ()
    return covered, keys


def _match(
    weights: Mapping[str, float],
    telling: frozenset[str],
    forms: Forms,
    shelves: Sequence[Findable],
    pool: Sequence[str],
) -> _Match:
    """BM25, rarest term first. Past `MOST_POSTINGS`, a term only adds to what is already found."""
    indexes = [shelf.words for shelf in shelves if shelf.words.text_count]
    bm25 = Bm25(indexes, SATURATION, LENGTH_WEIGHT)
    holders = {term: holder_count(term, forms, indexes) for term in weights}
    pieces: dict[str, float] = {}
    sources: dict[str, float] = {}
    told: Counter[str] = Counter()
    room, found = MOST_POSTINGS, set[str]()
    readers: list[Callable[[str], Iterable[Posting]]] = [index.postings_of for index in indexes]
    for term in sorted(filter(holders.get, weights), key=holders.__getitem__)[:MOST_TERMS]:
        room -= holders[term]
        if room < 0 and pieces and not found:
            found = {*pool, *_best(pieces, MOST_WEIGHED)}
            readers = [index.postings_among(found) for index in indexes]
        weight, scores, best = (
            weights[term] * bm25.rarity(holders[term]),
            dict[str, float](),
            dict[str, float](),
        )
        for read in readers:
            postings = list(islice(postings_with_forms(term, forms, read), None if found else MOST_POSTINGS))
            told.update(map(itemgetter(0), postings) if term in telling else ())
            bm25.add_term(scores, weight, postings)
        for key, score in scores.items():
            pieces[key] = pieces.get(key, 0.0) + score
            if score > best.get(source_id := source_of(key), -1):
                best[source_id] = score
        for source_id, score in best.items():
            sources[source_id] = sources.get(source_id, 0.0) + score
    return _Match(_shares(pieces), _shares(sources), max(told.values(), default=0))


def _best(scores: Mapping[str, float], count: int) -> list[str]:
    """In no order. Ties go by key, so that every worker answers alike."""
    if len(scores) <= count:
        return list(scores)
    least = sorted(scores.values())[-count]
    better = [key for key, score in scores.items() if score > least]
    tied = sorted([key for key, score in scores.items() if score == least], reverse=True)
    return better + tied[: count - len(better)]


def _shares(scores: Mapping[str, float]) -> dict[str, float]:
    best = max(scores.values(), default=1)
    return {key: score / best for key, score in scores.items()}


def _is_about_this(query: Query, match: _Match, shelves: Sequence[Findable]) -> bool:
    """One shared word proves little: the more words a project has, the more it shares by chance."""
    known = sum(
        term in query.forms or any(shelf.words.holder_count(term) for shelf in shelves)
        for term in query.telling
    )
    if not known:
        return False
    chance = min(0.75, max(shelf.words.term_count for shelf in shelves) / 1_300)
    # An agent that opens files is at work on the project.
    return (
        bool(query.opened) or query.names_code or match.together > 1 or known / len(query.telling) >= chance
    )
