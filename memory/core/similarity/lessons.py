"""Grouping notes that teach the same lesson in different words.

Notes are linked by the keywords that they share, and the most similar notes join first, unless they might
contradict each other. This is looser than `judging`, because a reviewer sees every wording of a group.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain, combinations, pairwise, product
from statistics import fmean
from typing import NamedTuple

from memory.common.text import paths_key
from memory.core.similarity.wordings import (
    CODE,
    COMMON_KEYWORDS,
    keywords_of,
    must_stay_apart,
    wording_of,
    words_of,
)
from memory.core.snapshot.entry import Entry

# Two notes need this similarity to start a group.
PAIR_SIMILARITY = 0.44
# To join a group, a note needs this average similarity to the group's notes. It also needs this share of the
# similarity that those notes have with each other.
JOINING_SIMILARITY, JOINING_SHARE = 0.26, 0.55
# An ordinary keyword weighs 1. A common word such as "file" weighs less, and a name in backticks more.
COMMON_WEIGHT, CODE_WEIGHT = 0.6, 1.2
# "Feature flag" is one name and not two clues, so a word that continues a shared phrase counts this much.
PHRASE_WEIGHT = 0.2
# What each unshared keyword costs, in the note that has fewer of them and in the note that has more. The
# second is small because one wording often adds a reason or an example.
SHORTER_COST, LONGER_COST = 0.7, 0.2
# Each note is compared with at most this many others, so that the work grows linearly with the queue.
MOST_COMPARED = 12

# How similar two notes are, from 0 to 1. The key is their two ids in ascending order.
Links = Mapping[tuple[str, str], float]


class _Subject(NamedTuple):
    """What a note is about."""

    weights: dict[str, float]
    # The pairs of keywords that stand next to each other.
    phrases: set[tuple[str, str]]
    # The keywords outside of the note's reasons. Only these count against it when another note lacks them.
    essential: frozenset[str]


@lru_cache(maxsize=2_000)
def _subject_of(note: Entry) -> _Subject:
    words = words_of(note.content)
    code = keywords_of(words_of(" ".join([*CODE.findall(note.content), *note.commands])))
    weights = dict.fromkeys(keywords_of(words), 1.0) | dict.fromkeys(code, CODE_WEIGHT)
    weights |= dict.fromkeys(COMMON_KEYWORDS.intersection(weights), COMMON_WEIGHT)
    neighbours = pairwise(keywords_of([word]) for word in words)
    phrases = {(first[-1], second[0]) for first, second in neighbours if first and second}
    return _Subject(weights, phrases, wording_of(note.content).keywords)


@lru_cache(maxsize=20_000)
def _similarity(first: Entry, second: Entry) -> float:
    """A weighted Tversky index. Adding 1 to the divisor keeps one shared word from making two notes alike."""
    one, other = _subject_of(first), _subject_of(second)
    continuing = {word for _, word in one.phrases & other.phrases}
    shared = sum(
        max(weight, other.weights[word]) * (PHRASE_WEIGHT if word in continuing else 1)
        for word, weight in one.weights.items()
        if word in other.weights
    )
    fewer, more = sorted(
        map(len, (one.essential - other.weights.keys(), other.essential - one.weights.keys()))
    )
    return round(shared / (shared + SHORTER_COST * fewer + LONGER_COST * more + 1), 4)


def links_by_words(notes: Sequence[Entry]) -> Links:
    """The similarity of each note with the notes that share the most keywords with it."""
    by_id = {note.id: note for note in notes}
    holders: dict[str, list[str]] = defaultdict(list)
    links = {}
    for pk, note in sorted(by_id.items()):
        keywords = sorted(_subject_of(note).weights)
        shared = Counter(chain.from_iterable(holders[word][-100:] for word in keywords))
        for other, _ in shared.most_common(MOST_COMPARED):
            links[other, pk] = _similarity(by_id[other], note)
        for word in keywords:
            holders[word].append(pk)
    return links


def with_meaning(by_words: Links, by_model: Links, least: float) -> Links:
    """Average each link with the model's similarity, if that is higher. A cosine of `least` counts as 0."""
    links = dict(by_words)
    for ids, cosine in by_model.items():
        words = links.get(ids, 0)
        links[ids] = max(words, (words + (cosine - least) / (1 - least)) / 2)
    return links


def _exclusions(note: Entry) -> str:
    return paths_key(note.paths) if any(pattern.startswith("!") for pattern in note.paths) else ""


def group_notes(notes: Sequence[Entry], links: Links) -> list[list[Entry]]:
    """The groups of two or more notes, each with its best wording first. The closest notes join first."""
    groups = {note.id: [note] for note in notes}

    def link(one: Entry, other: Entry) -> float:
        return links.get((one.id, other.id)) or links.get((other.id, one.id), 0)

    strong_links = [ids for ids, similarity in links.items() if similarity >= JOINING_SIMILARITY]
    for first, second in sorted(strong_links, key=lambda ids: (-links[ids], ids)):
        ours, theirs = groups.get(first), groups.get(second)
        # Paths with exclusions cannot be added together, so such notes need the same paths.
        if not ours or not theirs or ours is theirs or _exclusions(ours[0]) != _exclusions(theirs[0]):
            continue
        across = list(product(ours, theirs))
        within = [link(*pair) for group in (ours, theirs) for pair in combinations(group[:MOST_COMPARED], 2)]
        least = max(JOINING_SIMILARITY, JOINING_SHARE * fmean(within)) if within else PAIR_SIMILARITY
        is_linked = fmean(link(*pair) for pair in across) >= least
        if is_linked and not any(must_stay_apart(a.content, b.content) for a, b in across):
            ours += theirs
            groups.update((note.id, ours) for note in theirs)

    def merit(note: Entry) -> tuple[float, ...]:
        """The best wording is the most widely learned, then one with a guard, then the most typical."""
        typical = sum(link(note, other) for other in groups[note.id])
        return len(note.authors), bool(note.commands), typical, -note.created

    joined = (group for pk, group in groups.items() if len(group) > 1 and group[0].id == pk)
    return [sorted(group, key=merit, reverse=True) for group in joined]
