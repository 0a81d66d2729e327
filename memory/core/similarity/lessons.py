"""Grouping notes that teach the same lesson in different words.

This is looser than `judging`, because a reviewer sees every wording of a group before approving one.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from memory.common.text import paths_key
from memory.common.vocabulary import Reason
from memory.core.similarity.judging import judge
from memory.core.similarity.lexicon import AUXILIARIES, ENVIRONMENTS, NOT, VAGUE
from memory.core.similarity.statements import Statement, is_value, read
from memory.core.snapshot.entry import Entry

# Two wordings are linked if they have this share of their terms in common, or more if those are few.
LEAST_SHARE, SHARE_WHEN_FEW = 0.5, 0.55
# Texts that open with this many of the same words were made from one sentence.
SAME_OPENING = 5
# Limits the work for one note among very many that are made from one template.
MOST_COMPARED = 12

_CLAUSE_END = re.compile(r"[.,;:!?)]\s|\n|\s(?:and|but|so|because)\s")
_REJECTION = re.compile(r"\b(?:instead of|rather than|out of|replace)\b", re.I)
_PULL_REQUEST = re.compile(r"\b(?:(?:pull|merge) requests?|prs)\b", re.I)

# How alike two notes are, from 0 to 1, by their ids in ascending order.
Links = Mapping[tuple[str, str], float]


class _Wording(NamedTuple):
    # The text without its negations, which are compared clause by clause.
    statement: Statement
    terms: frozenset[str]
    # The terms that a negation covers, and the first term after each negation.
    denied: frozenset[str]
    rejected: frozenset[str]


@lru_cache(maxsize=2_000)
def _wording(content: str) -> _Wording:
    content = _REJECTION.sub(NOT, _PULL_REQUEST.sub("PR", content))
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
            rejected.update(after[:1])
        else:
            affirmed.update(clause.terms)
    whole = read("", content)
    words, terms = (tuple(word for word in each if word != NOT) for each in (whole.words, whole.terms))
    statement = whole._replace(words=words, terms=terms)
    return _Wording(statement, frozenset(terms) - VAGUE, frozenset(denied), frozenset(rejected - affirmed))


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


def _must_stay_apart(one: _Wording, other: _Wording) -> bool:
    """Whether they may contradict each other, or are about different things, however alike they look."""
    if _opposed(one, other):
        return True
    if likeness := judge(one.statement, other.statement):
        return likeness.reason is Reason.CONFLICT
    own = one.terms - other.terms, other.terms - one.terms
    if any(
        all(any(map(is_specific, terms)) for terms in own)
        for is_specific in (is_value, ENVIRONMENTS.__contains__)
    ):
        return True
    # One sentence with other names filled in is another lesson: "Billing uses Redis", "Search uses Redis".
    frames = [[word for word in w.statement.words if word not in own[0] | own[1]] for w in (one, other)]
    same_opening = one.statement.words[:SAME_OPENING] == other.statement.words[:SAME_OPENING]
    return all(own) and (same_opening or frames[0] == frames[1] != [])


def links_by_words(notes: Sequence[Entry]) -> Links:
    holders: dict[str, list[Entry]] = defaultdict(list)
    links = {}
    for note in sorted(notes, key=lambda note: note.id):
        terms = _wording(note.content).terms
        shared = Counter(other for term in sorted(terms) for other in holders[term][-100:])
        for other, count in shared.most_common(MOST_COMPARED):
            share = 2 * count / (len(terms) + len(_wording(other.content).terms))
            if share >= LEAST_SHARE and (count > 2 or share >= SHARE_WHEN_FEW):
                links[other.id, note.id] = share
        for term in terms:
            holders[term].append(note)
    return links


@lru_cache(maxsize=20_000)
def _compatible(one: str, other: str) -> bool:
    return not _must_stay_apart(_wording(one), _wording(other))


def group_notes(notes: Sequence[Entry], links: Links) -> list[list[Entry]]:
    """The groups of two or more notes, each with its best wording first. The closest notes join first."""
    groups = {note.id: [note] for note in notes}

    def link(one: Entry, other: Entry) -> float:
        return links.get((one.id, other.id)) or links.get((other.id, one.id), 0)

    for first, second in sorted(links, key=lambda ids: (-links[ids], ids)):
        ours, theirs = groups.get(first), groups.get(second)
        if not ours or not theirs or ours is theirs or paths_key(ours[0].paths) != paths_key(theirs[0].paths):
            continue
        # Half of the pairs must be linked, so that a chain of small steps cannot join two lessons.
        across = list(product(ours, theirs))
        linked = 2 * sum(link(*pair) > 0 for pair in across) >= len(across)
        if linked and all(_compatible(one.content, other.content) for one, other in across):
            ours += theirs
            groups.update((note.id, ours) for note in theirs)

    def merit(note: Entry) -> tuple[float, ...]:
        """The best wording is the most widely learned, then one with a guard, then the most typical."""
        typical = sum(link(note, other) for other in groups[note.id])
        return len(note.authors), bool(note.commands), typical, -note.created

    joined = (group for pk, group in groups.items() if len(group) > 1 and group[0].id == pk)
    return [sorted(group, key=merit, reverse=True) for group in joined]
