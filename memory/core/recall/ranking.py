"""Finds the pieces of memories and files that are worth sending for a prompt and some opened files.

A piece's worth adds up how well it and its memory match the prompt and the paths, as shares of the best,
and its own merit. The weights were chosen on the delivery benchmark, starting from a logistic regression.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, repeat
from operator import itemgetter
from typing import NamedTuple

from memory.core.recall.pieces import Covered, Findable, source_of
from memory.core.recall.plan import Candidate, Recallable
from memory.core.search.words.ranking import Bm25, holder_count, postings_with_forms
from memory.core.search.words.terms import Forms, parse, searchable, stem, terms, with_parts
from memory.core.search.words.text_index import Posting
from memory.core.snapshot.entry import Entry

# Words that say little about which subject a prompt is on.
_WORDS = """
able above across actually add afternoon ago agree ahead allow almost along already alright although always
amazing another answer anymore anyone anything anyway anywhere apply approach around ask away awesome back
bad basically become begin behind believe best better big bit both bottom break brief briefly bring broke
bye call came care carry case cause certain change check cheers clear come complete confirm consider
continue cool correct couple current currently day decide definitely describe detail didn difference
different difficult doesn done down early earlier easy eight either else end enough entire even evening ever
every everyone everything exactly example excellent expect explain explanation fact fair far feel few fifth
figure finally find fine finish first five fix follow forget forward four fourth friday full further general
get give go going gonna good great guess half happen happy hard hello help hey hi high hmm hold home hope
hour however huh idea important indeed instead interesting isn issue keep kind know large last late later
least leave less let life like likely line little ll long look lot love low main make many matter may maybe
mean meeting mind minute moment monday month morning move much must near need never nevermind new next nice
night nine no nobody none nope not nothing now number obviously off often oh ok okay old once one only oops
open option otherwise out over own part people perfect perhaps piece place plan please point possible pretty
previous probably problem proceed put question quick quickly quite rather read ready real really reason redo
remember rest retry revert right run same saturday say second see seem sense seven several shall short shorter
show side simple simply since six skip small someone something sometimes soon sorry sort sound start step
still stop stuff suggest summarize sunday suppose sure take talk tell ten thank thanks thing think third
though three through thursday time today together tomorrow tonight top true try tuesday turn two under
understand undo until up use usual usually version wait want wasn way wednesday week weekend weekly well
whatever whether whole wish within without won wonder word work world worth wouldn wow write wrong yeah year
yep yes yesterday yet
"""

EVERYDAY = frozenset(map(stem, _WORDS.split()))


EVERYDAY_WEIGHT = 0.6
# The weights of the terms in a file's name, in its folder's name, and in the folders above.
_PATH_WEIGHTS = (1.0, 0.6, 0.3)
_MOST_NAMED_PATHS = 5
_CODE = re.compile(r"`|[a-z]_[a-z]|\b[a-z]{2,40}[A-Z][a-z]|(?<!\S)--[a-z]|\w\(\)|(?<!\S)/[a-z]")
_NAMED_PATH = re.compile(r"(?<![\w/.:@-])(?:@|\./)?((?:[\w.-]+/)+[\w.-]*\w|[\w-]+\.[a-z]{1,5})(?![\w/])")


# The weights of how well the piece itself matches, and how well its whole memory does.
PROMPT = (3.2, 1.5)
PATH = (2.0, 0.4)
# The embedding model scores whole memories, not pieces, so it weighs little unless no word matches.
MEANING = 0.7
LEAST_WORTH = {"prompt": 1.0, "file": 1.9}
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


class RecallQuery(NamedTuple):
    """The weighted terms of a prompt and of the opened files' paths."""

    prompt_terms: dict[str, float]
    # The prompt's terms without everyday words, single letters and small numbers.
    keywords: frozenset[str]
    # True if the prompt has an identifier, a command-line flag or a path.
    names_code: bool
    path_terms: dict[str, float]
    opened: Sequence[str]
    # Files that the prompt names.
    named: Sequence[str]
    prompt: str
    # Other inflections of the terms. They are looked up later, in the project's indexes.
    forms: Forms = {}

    @property
    def every_term(self) -> set[str]:
        return {*self.prompt_terms, *self.path_terms}.union(*self.forms.values())


def read_query(prompt: str, opened: Sequence[str]) -> RecallQuery:
    asked = parse(prompt, stop_words=False).terms
    path_terms: dict[str, float] = {}
    for path in opened:
        for place, name in enumerate(reversed(path.split("/"))):
            for term in terms(searchable(with_parts(name))):
                path_terms[term] = max(path_terms.get(term, 0), _PATH_WEIGHTS[min(place, 2)])
    return RecallQuery(
        {term: EVERYDAY_WEIGHT if term in EVERYDAY else 1 for term in asked},
        frozenset(term for term in asked if term not in EVERYDAY and not _is_slight(term)),
        bool(_CODE.search(prompt)),
        path_terms,
        opened,
        list(dict.fromkeys(_NAMED_PATH.findall(prompt)))[:_MOST_NAMED_PATHS],
        prompt,
    )


def _is_slight(term: str) -> bool:
    """Whether the term is one letter or a small number, such as the "b" or "2" that answers a question."""
    return term.isascii() and len(term) < (3 if term.isdigit() else 2)


class _Match(NamedTuple):
    """The scores of pieces by key, and of whole memories and files by id, as shares of the best score."""

    pieces: dict[str, float]
    sources: dict[str, float]
    # The largest number of the query's keywords that any one piece has.
    most_keywords: int


_NO_MATCH = _Match({}, {}, 0)


def rank(
    query: RecallQuery,
    indexes: Sequence[Findable],
    meanings: Mapping[str, float],
    may_send: Callable[[Recallable], bool],
) -> list[Candidate]:
    """The pieces worth sending, best first. `meanings` has memories' similarity to the prompt, 0 to 1."""
    for index in indexes:
        index.words.settle()
    covered, pool = _covered(query, indexes)
    by_prompt = _match(query.prompt_terms, query.keywords, query.forms, indexes, pool)
    if not _is_about_the_project(query, by_prompt, indexes) and not any(
        close >= 0.5 for close in meanings.values()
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

    least, ranked = LEAST_WORTH["file" if query.opened else "prompt"], []
    for key, index in _with_their_indexes(keys, indexes):
        source_id = source_of(key)
        path_match, close = covered.get(source_id), meanings.get(source_id, 0)
        of_prompt, of_path = by_prompt.pieces.get(key, 0), by_path.pieces.get(key, 0)
        if not (path_match or of_prompt >= LEAST_MATCH or of_path >= LEAST_MATCH or close >= LEAST_MATCH):
            continue
        found = index.candidate(key)
        source = found.source
        elsewhere = query.opened and isinstance(source, Entry) and source.paths and not path_match
        if elsewhere or not may_send(source):
            continue
        matched = (
            (PROMPT[0] * of_prompt + PROMPT[1] * by_prompt.sources.get(source_id, 0))
            + (path_weights[0] * of_path + path_weights[1] * by_path.sources.get(source_id, 0))
            + meaning_weight * close
        )
        worth = matched + found.merit
        if path_match:
            worth += 0.2 + 0.3 * max(0, math.log(8_000 / path_match.size)) + (0 if by_prompt.pieces else 1)
            worth = max(worth, least + worth / 100 + 0.1) if path_match.size <= SHORT_SCOPE_CHARS else worth
        if worth >= least:
            ranked.append((-worth, key, found._replace(pattern=path_match.pattern) if path_match else found))
    return [found for _, _, found in sorted(ranked)]


def _with_their_indexes(keys: set[str], indexes: Sequence[Findable]) -> Iterator[tuple[str, Findable]]:
    for index in indexes:
        here = set(filter(index.words.__contains__, keys))
        keys = keys - here
        yield from zip(here, repeat(index))


def _covered(query: RecallQuery, indexes: Sequence[Findable]) -> tuple[dict[str, Covered], list[str]]:
    """The memories whose paths cover a file, nearest first, and the keys of their pieces."""
    matches = [
        (path_match, index)
        for index in indexes
        for path_match in index.covered([*query.opened, *query.named])
    ]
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
    keyword_hits: Counter[str] = Counter()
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
            postings = list(islice(postings_with_forms(term, forms, read), None if found else MOST_POSTINGS))
            keyword_hits.update(map(itemgetter(0), postings) if term in keywords else ())
            bm25.add_term(scores, weight, postings)
        for key, score in scores.items():
            pieces[key] = pieces.get(key, 0.0) + score
            if score > best.get(source_id := source_of(key), -1):
                best[source_id] = score
        for source_id, score in best.items():
            sources[source_id] = sources.get(source_id, 0.0) + score
    return _Match(_shares(pieces), _shares(sources), max(keyword_hits.values(), default=0))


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
        or match.most_keywords > 1
        or known / len(query.keywords) >= chance
    )
