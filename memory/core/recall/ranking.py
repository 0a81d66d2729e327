"""Picks the pieces of memories and files that are worth sending for a prompt and some opened files.

A piece's worth adds up how well it matches, its own merit, and a bonus if its memory's paths cover a file.
It is sent if that reaches its bar. `matching` scores the match, and `bars` sets the bar.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter

import numpy as np

from memory.common.limits import BYTES_PER_TOKEN
from memory.common.text import byte_size
from memory.core.recall.bars import Bars, CountSent, bars_of
from memory.core.recall.indexes import NO_PATHS, RecallIndex
from memory.core.recall.matching import Matches, match_pieces
from memory.core.recall.plan import Candidate, Recallable, Sent, bullet_for
from memory.core.recall.query import RecallQuery
from memory.core.search.words.ranking import Corpus
from memory.core.search.words.terms import searchable, terms, with_parts
from memory.core.snapshot.entry import Entry, File, indented

# The tokens of imported text that each of a prompt's keywords may bring, so that a follow-up brings little.
KEYWORD_TOKENS = 150
# One recall considers this many of each index's best pieces, of those that the run may be sent.
MOST_PICKED = 400


def rank(
    query: RecallQuery,
    indexes: Sequence[RecallIndex],
    meanings: Mapping[str, float],
    count_sent: CountSent,
    is_wanted: Callable[[Recallable], bool],
) -> list[Candidate]:
    """The pieces worth sending, best first. `meanings` has memories' similarity to the prompt, 0 to 1."""
    corpus = Corpus([index.words for index in indexes])
    if not corpus.text_count:
        return []
    matches = match_pieces(query, corpus, meanings)
    every_bar = bars_of(indexes, query, count_sent, matches.by_prompt)
    ranked: list[tuple[float, str, Candidate]] = []
    for index, start, bars in zip(indexes, corpus.starts, every_bar, strict=True):
        ranked += _pick(query, index, matches.between(start, start + len(index.words.keys)), bars, is_wanted)
    # A memory that is being moved to the organization is briefly in two indexes, so keep one for each key.
    return list({key: found for _, key, found in sorted(ranked, key=itemgetter(0, 1))}.values())


def _pick(
    query: RecallQuery,
    index: RecallIndex,
    matches: Matches,
    bars: Bars,
    is_wanted: Callable[[Recallable], bool],
) -> Iterator[tuple[float, str, Candidate]]:
    """Yields the index's pieces that reach their bar. Each comes after its negated worth and its key."""
    if not (bars.patterns or matches.is_match.any()):
        return
    # First the arrays find the pieces that reach their bar, and sort them. Then each is looked at in turn.
    rows = index.rows
    group_of = rows["group"].copy()
    bonus = bars.bonuses[group_of]
    scores = matches.scores + bonus
    worth = scores + rows["merit"]
    picked = np.flatnonzero(
        (matches.is_match | (bonus > 0)) & (worth >= bars.least[group_of, rows["imported"]])
    )
    # A memory for other files is sent only if the prompt names its subject, or else its title.
    needs_title = bars.is_elsewhere[group_of] & ~matches.is_on_subject
    picked = picked[(matches.has_keywords | ~needs_title)[picked]]
    picked = picked[np.argsort(-worth[picked])]

    columns = [column[picked].tolist() for column in (worth, scores, group_of, needs_title)]
    count, last_worth = 0, math.inf
    for number, own_worth, score, group_number, by_title in zip(picked.tolist(), *columns, strict=True):
        # Never stop within a tie, because the order of tied pieces differs between workers.
        if count >= MOST_PICKED and own_worth < last_worth:
            return
        source, stretch, leads, merit, _ = found = index.candidate(number)
        if not is_wanted(source):
            continue
        count, last_worth = count + 1, own_worth
        if isinstance(source, File):
            # The table had only an upper limit for a passage's merit.
            if score + merit < bars.least[NO_PATHS, 0] or (leads and _matches_only_by_header(found, query)):
                continue
        elif by_title and not _names_title(query, source):
            continue
        elif group_number in bars.patterns:
            found = Candidate(source, stretch, leads, merit, bars.patterns[group_number])
        yield -score - merit, index.words.keys[number], found


def _names_title(query: RecallQuery, memory: Entry) -> bool:
    """Whether the prompt has most of the words of the memory's title."""
    title = _terms_in(memory.title)
    return len(title & query.keywords) >= max(query.least_keywords, len(title) // 2 + 1)


@lru_cache(maxsize=10_000)
def _terms_in(title: str) -> frozenset[str]:
    return frozenset(terms(searchable(title)))


def _matches_only_by_header(rows: Candidate, query: RecallQuery) -> bool:
    """Whether these rows of a file's table have none of the query's terms themselves."""
    return query.every_term.isdisjoint(terms(searchable(with_parts(rows.stretch.text))))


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
        is_counted = (source.id, found.stretch.text) in counted
        if used[source.learned] and not is_counted and used[source.learned] + len(found.stretch.text) > room:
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


@lru_cache(maxsize=10_000)
def _label_size(source: Recallable) -> int:
    return byte_size(bullet_for(Sent(source, []), None))
