"""Picks the pieces of memories and files that are worth sending for a prompt and some opened files.

A piece's worth adds up how well it matches, its own merit, and a bonus if its memory's paths cover a file.
It is sent if that reaches a bar, which is higher for imported text and rises as the run is sent more.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from memory.common.limits import BYTES_PER_TOKEN
from memory.common.text import byte_size
from memory.core.recall.indexes import NO_PATHS, PathGroup, PathMatch, Patterns, RecallIndex
from memory.core.recall.matching import Matches, match_pieces
from memory.core.recall.plan import Candidate, Recallable, Sent, bullet_for
from memory.core.recall.query import RecallQuery
from memory.core.search.words.ranking import Corpus
from memory.core.search.words.terms import searchable, terms, with_parts
from memory.core.snapshot.entry import Entry, File, indented

LEAST_WORTH = {"prompt": 1.0, "file": 1.9}
# Imported sections were written to be read whole, so a run's first files bring them more freely.
LEAST_IMPORTED_WORTH = {"prompt": 1.7, "file": 1.2}
# The bar for imported pieces rises with the share of the covering memories that the run has had, and is out
# of reach past `MOST_SHARE`. The rise begins only after `FREE_CHARS`, which is about one briefing.
RISE, MOST_SHARE, FREE_CHARS = 1.0, 0.8, 5_000
# The most that it rises for paths that are new to the run, so that a late folder still gets its main rules.
NEW_FOLDER_RISE = 1.8
# When a file is opened, the bar rises by this for memories that also cover a file that was opened earlier.
NEIGHBOUR = 0.3
# The tokens of imported text that each of a prompt's keywords may bring, so that a follow-up brings little.
KEYWORD_TOKENS = 150
# If the memories for an opened file's paths total at most this, they are sent whatever the prompt says.
SHORT_SCOPE_CHARS = 2_000
# One recall considers this many of each index's best pieces, of those that the run may be sent.
MOST_PICKED = 400


class _Groups(NamedTuple):
    """The groups of memories in one index whose paths cover the run's files."""

    # Those that cover a file which is opened or named now.
    covered: Mapping[PathGroup, PathMatch]
    # Those that cover a file which the run opened earlier.
    familiar: Mapping[PathGroup, PathMatch]


def rank(
    query: RecallQuery,
    indexes: Sequence[RecallIndex],
    meanings: Mapping[str, float],
    had: Callable[[set[Patterns]], int],
    is_wanted: Callable[[Recallable], bool],
) -> list[Candidate]:
    """The pieces worth sending, best first.

    `meanings` has memories' similarity to the prompt, from 0 to 1. `had` counts the characters that the run
    was already sent of the imported memories that have any of the given `paths`.
    """
    corpus = Corpus([index.words for index in indexes])
    if not corpus.text_count:
        return []
    matches = match_pieces(query, corpus, meanings)
    groups = [
        _Groups(each.covered([*query.opened, *query.named]), each.covered(query.touched)) for each in indexes
    ]
    applying = [group for each in groups for group in {**each.covered, **each.familiar}]
    rise = _rise(had, applying + [index.unscoped for index in indexes])
    ranked: list[tuple[float, str, Candidate]] = []
    for index, start, own_groups in zip(indexes, corpus.starts, groups, strict=True):
        own_matches = matches.between(start, start + len(index.words.keys))
        ranked += _pick(query, index, own_matches, own_groups, rise, is_wanted)
    # A memory that is being moved to the organization is briefly in two indexes, so keep one for each key.
    return list({key: found for _, key, found in sorted(ranked, key=itemgetter(0, 1))}.values())


def _pick(
    query: RecallQuery,
    index: RecallIndex,
    matches: Matches,
    groups: _Groups,
    rise: float,
    is_wanted: Callable[[Recallable], bool],
) -> Iterator[tuple[float, str, Candidate]]:
    """Yields the index's pieces that reach their bar. Each comes after its negated worth and its key."""
    if not (groups.covered or matches.is_match.any()):
        return
    # These tables have a row for each group of memories. The first values are for groups about other files.
    bars = np.full(
        (index.group_count, 2), math.inf if query.opened else _bars(query, rise, is_new_folder=True)
    )
    bonuses, is_elsewhere = np.zeros(index.group_count), np.ones(index.group_count, bool)
    bars[NO_PATHS], is_elsewhere[NO_PATHS] = _bars(query, rise), False
    for group in () if query.opened else groups.familiar:
        bars[group.number], is_elsewhere[group.number] = _bars(query, rise), False
    for group in groups.covered:
        is_familiar, is_short = group in groups.familiar, group.chars <= SHORT_SCOPE_CHARS
        raised = NEIGHBOUR * bool(query.opened and is_familiar)
        bars[group.number] = -math.inf if is_short else np.add(_bars(query, rise, not is_familiar), raised)
        bonuses[group.number] = 0.2 + 0.3 * max(0, math.log(8_000 / group.chars)) + (not matches.by_prompt)
        is_elsewhere[group.number] = False
    if query.opened and set(query.opened) <= set(query.touched):
        # Opening a file again brings no more imported text.
        bars[:, 1] = math.inf

    rows = index.rows
    group_of = rows["group"].copy()
    bonus = bonuses[group_of]
    worth = matches.scores + bonus + rows["merit"]
    picked = np.flatnonzero((matches.is_match | (bonus > 0)) & (worth >= bars[group_of, rows["imported"]]))
    # A memory for other files is sent only if the prompt names its subject, or else its title.
    needs_title = is_elsewhere[group_of] & ~matches.is_on_subject
    picked = picked[(matches.has_keywords | ~needs_title)[picked]]
    picked = picked[np.argsort(-worth[picked])]

    patterns = {group.number: match.pattern for group, match in groups.covered.items()}
    columns = (picked, worth[picked], (matches.scores + bonus)[picked], group_of[picked], needs_title[picked])
    count, last_worth = 0, math.inf
    rows_picked = zip(*(each.tolist() for each in columns), strict=True)
    for number, own_worth, score, group_number, by_title in rows_picked:
        # Never stop within a tie, because the order of tied pieces differs between workers.
        if count >= MOST_PICKED and own_worth < last_worth:
            return
        source, stretch, leads, merit, _ = found = index.candidate(number)
        if not is_wanted(source):
            continue
        count, last_worth = count + 1, own_worth
        if isinstance(source, File):
            # The table had only an upper limit for a passage's merit.
            if score + merit < bars[NO_PATHS, 0] or (leads and _matches_only_by_header(found, query)):
                continue
        elif by_title and not _names_title(query, source):
            continue
        elif group_number in patterns:
            found = Candidate(source, stretch, leads, merit, patterns[group_number])
        yield -score - merit, index.words.keys[number], found


def _bars(query: RecallQuery, rise: float, is_new_folder: bool = False) -> tuple[float, float]:
    """The least worth of a piece that was written here, and of one that was imported."""
    event = "file" if query.opened else "prompt"
    return LEAST_WORTH[event], LEAST_IMPORTED_WORTH[event] + (
        min(rise, NEW_FOLDER_RISE) if is_new_folder else rise
    )


def _rise(had: Callable[[set[Patterns]], int], applying: Sequence[PathGroup]) -> float:
    """How much more an imported piece must be worth, given how much of the groups that apply the run has."""
    covering = sum(group.chars for group in applying)
    had_chars = had({group.paths for group in applying})
    if had_chars > max(FREE_CHARS, MOST_SHARE * covering):
        return math.inf
    share = max(0, had_chars - FREE_CHARS) / max(1, covering)
    return RISE * share / (MOST_SHARE - share)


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
