"""Reads a prompt and the paths of a run's files into the weighted terms that recall looks for."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from memory.common.text import printable
from memory.core.recall.everyday import everyday_terms
from memory.core.search.words.terms import Forms, parse, searchable, terms, with_parts

# In a prompt of many lines, the middle is usually a pasted log or code. The request is before or after it.
_REQUEST_LINES = 4
_PASTED_WEIGHT = 0.3
_LOG_LINE = re.compile(r"(?!.*(?:ERROR|FATAL))(?:.{0,30}\d\d:\d\d:\d\d|.{0,40}\b(?:INFO|DEBUG|TRACE)\b)")
EVERYDAY_WEIGHT = 0.6
# The weights of the terms in a file's name, in its folder's name, and in the folders above.
_PATH_WEIGHTS = (1.0, 0.6, 0.3)
_MOST_NAMED_PATHS = 5
_CODE = re.compile(r"`|[a-z]_[a-z]|\b[a-z]{2,40}[A-Z][a-z]|(?<!\S)--[a-z]|\w\(\)|(?<!\S)/[a-z]")
_NAMED_PATH = re.compile(r"(?<![\w/.:@-])(?:@|\./)?((?:[\w.-]+/)+[\w.-]*\w|[\w-]+\.[a-z]{1,5})(?![\w/])")


class RecallQuery(NamedTuple):
    """The weighted terms of a prompt and of the opened files' paths."""

    prompt_terms: dict[str, float]
    # The prompt's terms without everyday words, single letters and small numbers.
    keywords: frozenset[str]
    # True if the prompt has an identifier, a command-line flag or a path.
    names_code: bool
    path_terms: dict[str, float]
    opened: Sequence[str]
    # Files that the run opened earlier.
    touched: Sequence[str]
    # Files that the prompt names.
    named: Sequence[str]
    prompt: str
    # Other inflections of the terms. They are looked up later, in the project's indexes.
    forms: Forms = {}

    @property
    def least_keywords(self) -> int:
        """How many keywords it takes to name a subject.

        Once the run has files, one is not enough: "add tests" then means tests for those files.
        """
        return 2 if self.touched else 1

    @property
    def every_term(self) -> set[str]:
        return {*self.prompt_terms, *self.path_terms}.union(*self.forms.values())


def read_query(prompt: str, opened: Sequence[str], touched: Sequence[str], language: str) -> RecallQuery:
    lines = list(map(printable, prompt.strip().splitlines()))
    prompt, everyday = " ".join(lines), everyday_terms(language)
    written = [line for line in lines if not _LOG_LINE.match(line)] or lines
    # For a short prompt, the three texts below are the same.
    terms_in = cache(lambda text: parse(text, stop_words=False).terms)
    asked = terms_in(" ".join(written[:_REQUEST_LINES] + written[_REQUEST_LINES:][-_REQUEST_LINES:]))
    # The words of a log's routine lines help to rank, but do not say what the prompt is about.
    subject = terms_in(" ".join(written))
    weights = dict.fromkeys(terms_in(prompt), _PASTED_WEIGHT) | dict.fromkeys(asked, 1.0)
    path_terms: dict[str, float] = {}
    for path in opened:
        for place, name in enumerate(reversed(path.split("/"))):
            for term in terms(searchable(with_parts(name))):
                path_terms[term] = max(path_terms.get(term, 0), _PATH_WEIGHTS[min(place, 2)])
    return RecallQuery(
        {term: weight * (EVERYDAY_WEIGHT if term in everyday else 1) for term, weight in weights.items()},
        frozenset(term for term in subject if term not in everyday and not _is_slight(term)),
        bool(_CODE.search(prompt)),
        path_terms,
        opened,
        touched,
        list(dict.fromkeys(_NAMED_PATH.findall(prompt)))[:_MOST_NAMED_PATHS],
        prompt,
    )


def _is_slight(term: str) -> bool:
    """Whether the term is one letter or a small number, such as the "b" or "2" that answers a question."""
    return term.isascii() and len(term) < (3 if term.isdigit() else 2)
