"""Whether two statements say the same, contradict each other, or are about different things."""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple, Self

from memory.common.vocabulary import Reason
from memory.core.similarity.lexicon import AUXILIARIES, CONTRASTS, ENVIRONMENTS, NOT, SOLE_ROLES
from memory.core.similarity.statements import Statement, is_value, title_terms

# Thresholds for the share of their terms that two statements have in common.
LEAST_SHARE = 0.5
SHARE_WITH_ADDITIONS = 0.65
SHARE_WHEN_REWORDED = 0.75


class _Side(NamedTuple):
    """One of two compared statements. `own` are the terms that the other lacks, or has fewer times."""

    statement: Statement
    own: set[str]

    @classmethod
    def of(cls, statement: Statement, other: Statement) -> Self:
        unshared = set(statement.bag).difference(other.bag)
        # Drop the number of a repeat, so that "retry 2" becomes "retry".
        return cls(statement, {term.partition(" ")[0] for term in unshared})

    def changes(self) -> list[list[str]]:
        """The terms that only this statement has, grouped into runs of adjacent words."""
        return [list(run) for own, run in groupby(self.statement.words, self.own.__contains__) if own]

    def extends_a_value(self) -> bool:
        """Whether it adds a value beside a shared one, as "500 and 503" does compared with "500"."""
        return any(
            is_value(a)
            and is_value(b)
            and a[0].isdigit() == b[0].isdigit()
            and not self.own.isdisjoint((a, b))
            for a, b in pairwise(self.statement.terms if self.own else ())
        )

    def shared_with(self, other: "_Side") -> list[str]:
        """The terms that both statements have, in this one's order."""
        theirs = set(other.statement.terms)
        return [term for term in dict.fromkeys(self.statement.terms) if term in theirs]

    def word_before(self) -> str:
        """The word before the first term that only this statement has."""
        words = self.statement.words
        place = words.index(next(filter(self.own.__contains__, words)))
        return words[place - 1] if place else ""


def shares_in_common(first: Statement, others: Iterable[Statement]) -> Iterator[float]:
    """For each of the others, the share of their terms that it and the first both have, from 0 to 1."""
    bag = set(first.bag)
    for other in others:
        total = len(bag) + len(other.bag) or 1
        yield 1 if first.words == other.words else 2 * len(bag.intersection(other.bag)) / total


def judge(first: Statement, second: Statement) -> Reason | None:
    """Return whether the two are duplicates or in conflict, or None if they are about different things."""
    [share] = shares_in_common(first, [second])
    if not first.terms or share < LEAST_SHARE or _subjects_differ(first, second):
        return None
    if first.words == second.words:
        return Reason.DUPLICATE
    negated = first.terms.count(NOT) != second.terms.count(NOT)
    one, other = _Side.of(first, second), _Side.of(second, first)
    if one.own and other.own:
        # Each has terms that the other lacks. That is no conflict if they are about different environments.
        if one.own & ENVIRONMENTS and other.own & ENVIRONMENTS and (negated or one.own - ENVIRONMENTS):
            return None
        alike = share >= SHARE_WHEN_REWORDED if negated else _one_thing_replaced(one, other, share)
        return Reason.CONFLICT if alike else None
    # One has all the other's terms. They are duplicates, unless an addition or the order changes the sense.
    shared = min(len(first.bag), len(second.bag))
    if share < SHARE_WITH_ADDITIONS or (shared < 2 and share < 1 and not negated):
        return None
    differs = (
        negated
        or _contrasted(set(first.words), set(second.words))
        or one.extends_a_value()
        or other.extends_a_value()
        or _exchanged(first, second, bool(one.own or other.own))
    )
    return Reason.CONFLICT if differs else Reason.DUPLICATE


def _subjects_differ(first: Statement, second: Statement) -> bool:
    """Whether each statement has a subject that the other does not mention."""
    ours = set(first.subject).difference(second.terms, second.subject, [NOT])
    theirs = ours and set(second.subject).difference(first.terms, first.subject, [NOT])
    if not theirs:
        return False
    if _fills_a_role(first) and _fills_a_role(second):
        return set(first.terms) - ours != set(second.terms) - theirs
    # "Port 80" and "Port 443" have no subject but their title.
    if not (first.has_verb or second.has_verb) and all(map(is_value, ours | theirs)):
        return first.title != second.title or not title_terms(first.title)
    return True


def _fills_a_role(statement: Statement) -> bool:
    """Whether it names the only holder of a role: "Redis is the session store", "Payments owns refunds"."""
    words = statement.words[: len(statement.subject) + 3]
    pairs = pairwise(words)
    return any(verb in SOLE_ROLES or (verb == "is" and after in ("the", "our")) for verb, after in pairs)


def _one_thing_replaced(one: _Side, other: _Side, share: float) -> bool:
    """Whether one value or name was replaced. A short text that differs in two places has another subject."""
    changes = one.changes(), other.changes()
    if all(any(map(is_value, run)) for runs in changes for run in runs):
        return (
            share > LEAST_SHARE
            or len(one.own) == len(other.own) == 1
            or one.word_before() == other.word_before()
        )
    if _only_reworded(one, other):
        return False
    if min(map(len, changes)) > 1:
        return share > SHARE_WHEN_REWORDED
    if share >= SHARE_WITH_ADDITIONS:
        return True
    # The statements are short, so they conflict only if one word stands where the other has one or two.
    fewer, more = sorted([len(one.own), len(other.own)])
    return (
        fewer == 1 and more <= 2 and max(map(len, changes)) == 1 and one.word_before() == other.word_before()
    )


def _only_reworded(one: _Side, other: _Side) -> bool:
    """Whether the words that differ do not take each other's place, so that both statements can be true."""
    words_before = {one.word_before(), other.word_before()}
    # A second purpose does not rule out the first: "Use Redis for caching", "Use Redis for queues".
    if "for" in words_before:
        return True
    if len(words_before) == 1 and all(words_before):
        return False
    if not SOLE_ROLES.isdisjoint(shared := one.shared_with(other)):
        return False
    reordered = shared != other.shared_with(one)
    return reordered or any(map(is_value, one.own)) != any(map(is_value, other.own))


def _contrasted(ours: set[str], theirs: set[str]) -> bool:
    """Whether each has a word whose opposite the other has, such as "to" and "from"."""
    unshared = ours ^ theirs
    return any(a in unshared and b in unshared and (a in ours) != (b in ours) for a, b in CONTRASTS)


def _exchanged(first: Statement, second: Statement, added: bool) -> bool:
    """Whether two words swapped places ("A over B", "B over A"), or a word replaced a filler ("plan A")."""
    numbers = [[term for term in side.terms if term[0].isdigit()] for side in (first, second)]
    if numbers[0] != numbers[1] and sorted(numbers[0]) == sorted(numbers[1]):
        return True
    if len(first.words) != len(second.words):
        return False
    places = [place for place, word in enumerate(first.words) if word != second.words[place]]
    if len(places) == 1:
        return added
    if len(places) != 2:
        return False
    start, end = places
    between = set(first.words[start + 1 : end]) - AUXILIARIES - {"and", "or"}
    return (
        bool(between) and first.words[start] == second.words[end] and first.words[end] == second.words[start]
    )
