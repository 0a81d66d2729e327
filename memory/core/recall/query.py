"""What a prompt and the opened files ask for, as weighted terms."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memory.core.recall.everyday import EVERYDAY
from memory.core.search.words.terms import Forms, parse, searchable, terms, with_parts

EVERYDAY_WEIGHT = 0.6
# Of a file's name, its folder's, and those above.
_PATH_WEIGHTS = (1.0, 0.6, 0.3)
_MOST_NAMED_PATHS = 5
_CODE = re.compile(r"`|[a-z]_[a-z]|\b[a-z]{2,40}[A-Z][a-z]|(?<!\S)--[a-z]|\w\(\)|(?<!\S)/[a-z]")
_NAMED_PATH = re.compile(r"(?<![\w/.:@-])(?:@|\./)?((?:[\w.-]+/)+[\w.-]*\w|[\w-]+\.[a-z]{1,5})(?![\w/])")


class Query(NamedTuple):
    prompt_terms: dict[str, float]
    # Those of them that say what the prompt is about.
    telling: frozenset[str]
    # It has an identifier, a flag or a path.
    names_code: bool
    path_terms: dict[str, float]
    opened: Sequence[str]
    # Files that the prompt names.
    named: Sequence[str]
    prompt: str
    # Known only once the texts are at hand.
    forms: Forms = {}

    @property
    def every_term(self) -> set[str]:
        return {*self.prompt_terms, *self.path_terms}.union(*self.forms.values())


def read_query(prompt: str, opened: Sequence[str]) -> Query:
    asked = parse(prompt, stop_words=False).terms
    path_terms: dict[str, float] = {}
    for path in opened:
        for place, name in enumerate(reversed(path.split("/"))):
            for term in terms(searchable(with_parts(name))):
                path_terms[term] = max(path_terms.get(term, 0), _PATH_WEIGHTS[min(place, 2)])
    return Query(
        {term: EVERYDAY_WEIGHT if term in EVERYDAY else 1 for term in asked},
        frozenset(term for term in asked if term not in EVERYDAY and not _is_slight(term)),
        bool(_CODE.search(prompt)),
        path_terms,
        opened,
        list(dict.fromkeys(_NAMED_PATH.findall(prompt)))[:_MOST_NAMED_PATHS],
        prompt,
    )


def _is_slight(term: str) -> bool:
    """A letter or a small number, as in the answer to a question."""
    return term.isascii() and len(term) < (3 if term.isdigit() else 2)
