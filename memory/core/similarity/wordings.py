"""Reads what a note asks for and what it forbids, to tell whether two notes might contradict each other."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from memory.common.text import UNSPACED
from memory.core.search.words.terms import with_parts
from memory.core.similarity import lexicon
from memory.core.similarity.lexicon import NOT
from memory.core.similarity.statements import is_value, read

# Keywords are cut to this length, so that "format" matches "formatter".
_KEYWORD_CHARS = 6

_CLAUSE_END = re.compile(r"[.,;:!?)]\s|[\n，。；]|\s(?:and|but|so)\s")
_REASON = re.compile(r"(?:\b(?:because|since|so that|otherwise|to avoid|to prevent)|, (?:or|which))\b[^.;]*")
_REJECTION = re.compile(
    r"\b(?:instead of|rather than|out of|replace|stop using|skip|omit|forget|deprecated)\b", re.I
)
_PREFERENCE = re.compile(r"(\bprefer\w* [^;,]{1,60}?) (?:over|to) ", re.I)
_PULL_REQUEST = re.compile(r"\b(?:(?:pull|merge) requests?|prs)\b", re.I)
CODE = re.compile("`([^`]*)`")
_PUNCTUATION = re.compile(r"[\W_]")
_UNSPACED = re.compile(f"[{UNSPACED}]")


def words_of(text: str) -> tuple[str, ...]:
    return read("", with_parts(_PULL_REQUEST.sub("PR", text))).words


def keywords_of(words: Sequence[str]) -> list[str]:
    """The words that say what a text is about, with synonyms made equal and `CHANGELOG.md` taken apart."""
    found: list[str] = []
    for word, following in pairwise((*words, "")):
        if _UNSPACED.match(word):
            # One Chinese character says little, so each is taken together with the next.
            found.append(word + following)
        else:
            found += read("", _PUNCTUATION.sub(" ", word)).terms if is_value(word) else [word]
    meanings = (lexicon.LOOSE_SYNONYMS.get(word, word) for word in found if word not in lexicon.VAGUE)
    return [word[:_KEYWORD_CHARS] for word in meanings]


COMMON_KEYWORDS = frozenset(keywords_of(sorted(lexicon.COMMON)))


class Wording(NamedTuple):
    """A note without its reasons. For "Use uv, never pip", `asked` holds "uv" and `banned` holds "pip"."""

    words: tuple[str, ...]
    keywords: frozenset[str]
    asked: frozenset[str]
    banned: frozenset[str]
    # The keywords of each clause that forbids something, starting with the first one after the negation.
    bans: list[list[str]]


@lru_cache(maxsize=2_000)
def wording_of(content: str) -> Wording:
    # Drop the reasons, and turn "A instead of B" and "prefer A over B" into "A, not B".
    text = _REJECTION.sub(NOT, _PULL_REQUEST.sub("PR", _REASON.sub("", content)))
    text = _PREFERENCE.sub(rf"\1, {NOT} ", text)
    asked: set[str] = set()
    bans = []
    for clause in (read("", part) for part in _CLAUSE_END.split(text)):
        # Two negations cancel out, as in "never call it without a timeout".
        if clause.terms.count(NOT) % 2 == 0:
            asked.update(keywords_of(clause.terms))
            continue
        place = clause.terms.index(NOT)
        before, after = keywords_of(clause.terms[:place]), keywords_of(clause.terms[place:])
        # In "pip is not allowed", the negation also covers what comes before it.
        if not after or clause.words[clause.words.index(NOT) - 1] in lexicon.AUXILIARIES:
            bans.append(after + before)
        else:
            bans.append(after)
            asked.update(before)
    words = tuple(word for word in words_of(text) if word not in (NOT, "a", "the"))
    return Wording(words, frozenset(keywords_of(words)), frozenset(asked), frozenset().union(*bans), bans)


def _forbids(one: Wording, other: Wording) -> bool:
    """Whether the first note forbids something that the second asks for."""
    wanted, both_ask = other.asked - other.banned, one.asked & other.asked
    # Notes that already agree on what to do need stronger evidence: a whole ban that the other asks for.
    asks_the_same = both_ask - COMMON_KEYWORDS and one.asked - COMMON_KEYWORDS <= other.keywords
    agree = asks_the_same or (both_ask and one.banned & other.banned)
    for ban in one.bans:
        subject = next((word for word in ban if word not in one.asked), None)
        if subject in wanted and (not agree or other.asked.issuperset(ban)):
            return True
    return bool(not other.bans and not both_ask and one.banned & wanted)


def _kinds_of_own_values(one: Wording, other: Wording) -> set[str]:
    """The kinds of value that only the first note has: a number, a day or month, or a name's punctuation."""
    kinds = set()
    for word in filter(is_value, set(one.words).difference(other.words)):
        if word[0].isdigit():
            kinds.add("number")
        # `src/gen` and `src/gen/api.ts` are no contradiction.
        elif not any(len(it) > 2 and (word.startswith(it) or it.startswith(word)) for it in other.words):
            kinds.add("".join(sorted(set(_PUNCTUATION.findall(word)))) or "date")
    return kinds


def _name_other_commands(first: str, second: str) -> bool:
    """Whether each has a command in backticks that the other varies, as in `make lint` and `pnpm lint`."""

    def with_gaps(content: str, other: str) -> set[tuple[str, ...]]:
        commands = (code.split() for code in CODE.findall(content))
        gapped = (tuple(word if word in other else "" for word in command) for command in commands)
        return {command for command in gapped if any(command) and not all(command)}

    return bool(with_gaps(first, second) & with_gaps(second, first))


def _template(one: Wording, other: Wording) -> list[str]:
    """The first note's words, with a gap for each run of keywords that the second note lacks."""
    kept = (word if other.keywords.issuperset(keywords_of([word])) else "" for word in one.words)
    return [word for word, _ in groupby(kept)]


def _disagree(one: Wording, other: Wording) -> bool:
    """Whether one note forbids what the other asks for, or they name different values or alternatives."""
    first, second = one.keywords.union(one.words), other.keywords.union(other.words)
    ours, theirs = first - second, second - first
    return (
        _forbids(one, other)
        or _forbids(other, one)
        or bool(_kinds_of_own_values(one, other) & _kinds_of_own_values(other, one))
        or any(ours & choices and theirs & choices for choices in lexicon.ALTERNATIVES)
    )


def plainly_differ(first: str, second: str) -> bool:
    """Whether two similar texts differ in a negation, a value or a swapped word, not only in their detail."""
    one, other = wording_of(first), wording_of(second)
    return _disagree(one, other) or len(one.words) == len(other.words)


@lru_cache(maxsize=20_000)
def must_stay_apart(first: str, second: str) -> bool:
    """Whether two notes might contradict each other or have different subjects, however alike they look."""
    one, other = wording_of(first), wording_of(second)
    # One sentence with other names filled in is another lesson: "Billing uses Redis", "Search uses Redis".
    template = _template(one, other)
    is_refilled = any(template) and "" in template and template == _template(other, one)
    return is_refilled or _disagree(one, other) or _name_other_commands(first, second)
