"""Turns a prompt and the opened files into weighted query terms."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memory.core.search.words.terms import Forms, parse, searchable, stem, terms, with_parts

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
