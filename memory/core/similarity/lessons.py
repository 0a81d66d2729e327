"""Grouping notes that teach the same lesson in different words.

This is looser than `judging`, because a reviewer sees every wording of a group before approving one.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, pairwise, product
from math import hypot, sqrt
from statistics import fmean
from typing import NamedTuple

from memory.common.text import UNSPACED, paths_key
from memory.common.vocabulary import Reason
from memory.core.search.words.terms import stem
from memory.core.similarity.judging import judge
from memory.core.similarity.lexicon import AUXILIARIES, ENVIRONMENTS, NOT, VAGUE
from memory.core.similarity.statements import Statement, is_value, read
from memory.core.snapshot.entry import Entry

# How alike two notes must be to start a group, and how alike a further note must be to its notes on average.
PAIR_SIMILARITY, GROUP_SIMILARITY = 0.5, 0.2
# It must also reach this share of the similarity that the group's notes have with each other.
LEAST_COHESION = 0.43
# The highest similarity of two notes that share only a name. It cannot start a group.
NAME_SIMILARITY = 0.15
# Texts that open with this many of the same words were made from one sentence.
SAME_OPENING = 5
# Limits the work for one note among very many that are made from one template.
MOST_COMPARED = 12

_CLAUSE_END = re.compile(r"[.,;:!?)]\s|[\n，。；]|\s(?:and|but|so|because)\s")
_REJECTION = re.compile(r"\b(?:instead of|rather than|out of|replace)\b", re.I)
_PREFERENCE = re.compile(r"(\bprefer\w* [^.;,]{1,60}?) (?:over|to) ", re.I)
_UNSPACED = re.compile(f"[{UNSPACED}]")
_PART = re.compile(r"[^-_./:@=]+")
_PULL_REQUEST = re.compile(r"\b(?:(?:pull|merge) requests?|prs)\b", re.I)

# How alike two notes are, from 0 to 1, by their ids in ascending order.
Links = Mapping[tuple[str, str], float]


class _Wording(NamedTuple):
    # The text without its negations, which are compared clause by clause.
    statement: Statement
    terms: frozenset[str]
    keywords: frozenset[str]
    # The terms that a negation covers, and the first term after each negation.
    denied: frozenset[str]
    rejected: frozenset[str]


@lru_cache(maxsize=2_000)
def _wording(content: str) -> _Wording:
    content = _PREFERENCE.sub(rf"\1, {NOT} ", _REJECTION.sub(NOT, _PULL_REQUEST.sub("PR", content)))
    affirmed: set[str] = set()
    denied: set[str] = set()
    rejected: set[str] = set()
    for text in _CLAUSE_END.split(content):
        clause = read("", text)
        # Two negations cancel out, as in "never call it without a timeout".
        if clause.terms.count(NOT) % 2:
            after = clause.terms[clause.terms.index(NOT) + 1 :]
            # In "pip is not allowed", the negation also covers what comes before it.
            covers_subject = clause.words[clause.words.index(NOT) - 1] in AUXILIARIES
            denied.update(clause.terms if covers_subject or not after else after)
            rejected.update([term for term in after if term not in VAGUE][:1])
        else:
            affirmed.update(clause.terms)
    whole = read("", content)
    words, terms = (tuple(word for word in each if word != NOT) for each in (whole.words, whole.terms))
    # One Chinese character says little, so each is taken with the next. `CHANGELOG.md` is taken apart.
    paired = (a + b if _UNSPACED.match(a) else a for a, b in pairwise((*terms, "")))
    keywords = {stem(part) if is_value(term) else part for term in paired for part in _PART.findall(term)}
    sets = set(terms) - VAGUE, keywords - VAGUE, denied, rejected - affirmed
    return _Wording(replace(whole, words=words, terms=terms), *map(frozenset, sets))


def _opposed(one: _Wording, other: _Wording) -> bool:
    """Whether one forbids what the other asks for."""
    for first, second in ((one, other), (other, one)):
        affirmed = (first.terms & second.terms) - second.denied
        if first.rejected & affirmed or (not second.denied and affirmed and affirmed <= first.denied):
            return True
    return False


def plainly_differ(first: str, second: str) -> bool:
    """Whether two similar texts differ in a negation, a value or a swapped word, not only in their detail."""
    one, other = _wording(first), _wording(second)
    values = all(any(map(is_value, own)) for own in (one.terms - other.terms, other.terms - one.terms))
    return values or _opposed(one, other) or len(one.statement.words) == len(other.statement.words)


@lru_cache(maxsize=20_000)
def _must_stay_apart(first: str, second: str, has_third: bool) -> bool:
    """Whether they may contradict each other, or are about different things, however alike they look."""
    one, other = _wording(first), _wording(second)
    if _opposed(one, other):
        return True
    if likeness := judge(one.statement, other.statement):
        # `judge` takes a synonym for a conflict. A third wording that is like both can overrule it.
        return likeness.reason is Reason.CONFLICT and (not has_third or plainly_differ(first, second))
    own = one.terms - other.terms, other.terms - one.terms
    if any(
        all(any(map(is_kind, terms)) for terms in own) for is_kind in (is_value, ENVIRONMENTS.__contains__)
    ):
        return True
    # One sentence with other names filled in is another lesson: "Billing uses Redis", "Search uses Redis".
    left_out = own[0] | own[1] | {"the"}
    frames = [[word for word in each.statement.words if word not in left_out] for each in (one, other)]
    same_opening = one.statement.words[:SAME_OPENING] == other.statement.words[:SAME_OPENING]
    return all(own) and (same_opening or frames[0] == frames[1] != [])


def _vector(content: str) -> dict[str, float]:
    """A note's keywords and their runs of three letters ("format" then matches "formatter"), at length 1."""
    weights: dict[str, float] = defaultdict(float)
    for word in sorted(_wording(content).keywords):
        for feature in (word, *(f" {word} "[start : start + 3] for start in range(len(word)))):
            weights[feature] += 1 / sqrt(len(word) + 1)
    length = hypot(*weights.values())
    return {feature: weight / length for feature, weight in weights.items()}


def _share_only_a_name(first: str, second: str) -> bool:
    """Whether all that they have in common is one word, or a name of two such as "feature flag"."""
    one, other = _wording(first), _wording(second)
    shared = one.keywords & other.keywords
    names = set(pairwise(one.statement.terms)) & set(pairwise(other.statement.terms))
    is_name = shared in map(frozenset, names) and shared not in (one.keywords, other.keywords)
    return len(shared) < 2 or is_name


def links_by_words(notes: Sequence[Entry]) -> Links:
    """The cosine similarity of each note with the notes that share the most keywords with it."""
    vectors = {note.id: _vector(note.content) for note in notes}
    holders: dict[str, list[Entry]] = defaultdict(list)
    links = {}
    for note in sorted(notes, key=lambda note: note.id):
        keywords, vector = _wording(note.content).keywords, vectors[note.id]
        shared = Counter(other for word in sorted(keywords) for other in holders[word][-100:])
        for other, _ in shared.most_common(MOST_COMPARED):
            cosine = sum(weight * vectors[other.id].get(feature, 0) for feature, weight in vector.items())
            is_weak = _share_only_a_name(note.content, other.content)
            links[other.id, note.id] = min(cosine, NAME_SIMILARITY) if is_weak else round(cosine, 4)
        for word in keywords:
            holders[word].append(note)
    return links


def with_meaning(by_words: Links, by_model: Links, least: float) -> Links:
    """Raise each link halfway to the model's cosine, on a scale that starts at `least`."""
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

    for first, second in sorted(links, key=lambda ids: (-links[ids], ids)):
        ours, theirs = groups.get(first), groups.get(second)
        # Paths with exclusions cannot be added together, so such notes need the same paths.
        if not ours or not theirs or ours is theirs or _exclusions(ours[0]) != _exclusions(theirs[0]):
            continue
        across = list(product(ours, theirs))
        shares, has_third = [link(*pair) for pair in across], len(across) > 1
        within = [link(*pair) for group in (ours, theirs) for pair in combinations(group[:MOST_COMPARED], 2)]
        least = max(GROUP_SIMILARITY, LEAST_COHESION * fmean(within)) if has_third else PAIR_SIMILARITY
        is_linked = fmean(shares) >= least
        if is_linked and not any(_must_stay_apart(a.content, b.content, has_third) for a, b in across):
            ours += theirs
            groups.update((note.id, ours) for note in theirs)

    def merit(note: Entry) -> tuple[float, ...]:
        """The best wording is the most widely learned, then one with a guard, then the most typical."""
        typical = sum(link(note, other) for other in groups[note.id])
        return len(note.authors), bool(note.commands), typical, -note.created

    joined = (group for pk, group in groups.items() if len(group) > 1 and group[0].id == pk)
    return [sorted(group, key=merit, reverse=True) for group in joined]
