"""Picks the general rules out of imported sections, for a briefing whose client gets the rest from recall."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from memory.common import limits
from memory.common.text import byte_size
from memory.core.briefing.plan import Span
from memory.core.recall.pieces import pieces
from memory.core.snapshot.entry import Entry

RULES_BYTES = 1_200 * limits.BYTES_PER_TOKEN
# These bound the work of one briefing, however much was imported.
_MOST_SECTIONS, _MOST_TRIED = 1_000, 200
# Of a longer paragraph, only the opening is sent. That states the rule, and recall can send the details.
_LONG_CHARS = 220
_OPENING = re.compile(
    r"(?:[^\n]|\n(?!\s*(?:[-*+|`\n]|\d+[.)]))){40,}?(?:(?<!e\.g)(?<!i\.e)(?<!etc)\.(?=\s+[A-ZÀ-ÞА-Я])|。)"
    r"(?!\s*(?:Unless|Except|However|But|Otherwise|Instead|Only))"
)
# Words that oblige or forbid, in the commonest languages of instruction files.
_OBLIGES = (
    r"\b(must|never|always|do not|don't|required|mandatory|forbidden|nunca|siempre|sempre|debes?n?"
    r"|deve|jamais|toujours|doit|niemals|immer|muss|никогда|всегда|нельзя|обязательно|запрещено)\b"
    r"|(^|\n)[\W\d]{0,12}(no|não|ne|keine?|не) |必须|禁止|不要|不得|务必|必ず|必須|しない|반드시|금지"
)
_ORDERS = (
    r"(?:^|\n|[.:;,—] )[\W\d]{0,12}(use|run|write|read|keep|add|follow|prefer|avoid|ask|check|ensure|update"
    r"|work|make|implement|include|review|invoke|create|verify|treat|put|stay)\s"
    r"|\b(should|need to|requires?)\b"
)
_RULE = re.compile(f"{_OBLIGES}|{_ORDERS}", re.IGNORECASE)
_ENGLISH = re.compile(r"\b(the|and|with|for|of)\b")
# Each sign that a piece is a rule for every task, or that it is not, with its weight.
_SIGNS = {
    _OBLIGES: 1.2,
    _ORDERS: 1.0,
    # It holds at a moment that every task has.
    r"\b(before|after) (\w+ ){0,2}(chang|mak|mark|finish|final|commit|submit|push|implement|present|writ|cod)"
    r"|\b(every|each|all|any) (\w+ )?(task|change|PR|commit|file|code)|\bby default\b": 1.0,
    # It is about the work that every task has.
    r"\b(tests?|lint|commits?|branch|PRs?|comments|docstrings|imports|user|developer|approval)\b": 0.5,
    # Its author stressed it.
    r"(?-i:\b(IMPORTANT|CRITICAL|MUST|NEVER|ALWAYS|NOT)\b)": 0.5,
    # It holds only for one subject or case.
    r"^[\W\d]*(for|if|when|in) (?!(an? |the )?(user|developer|you)\b)": -1.2,
    # It is a later step of a procedure, a row of a table, or an entry in a list of terms.
    r"^\s*([2-9][.)]|\||[-*+] [*`]+[^\s*`]+[*`]+:)": -1.0,
}
_WEIGHTS = [(re.compile(sign, re.IGNORECASE), weight) for sign, weight in _SIGNS.items()]
_RULES_TITLE = re.compile(
    r"rule|convention|guideline|principle|practice|anti-?pattern|style"
    r"|regla|regra|règle|regel|правил|规[则范]|規約",
    re.IGNORECASE,
)
# Links, paths and names from the code tie a rule to one part of the project.
_PARTICULAR = re.compile(r"\]\(|`[^`\s]*(?:[/_(]|[a-z][A-Z])[^`\s]*`")


def general_rules(sections: Sequence[Entry]) -> list[Entry]:
    """The sections that have general rules, each cut down to those. Sections that all fit stay whole."""
    if sum(section.size for section in sections) <= RULES_BYTES:
        return list(sections)
    sections = sorted(sections, key=lambda section: section.sort_key)[:_MOST_SECTIONS]
    rules = [(*rule, section) for section in sections for rule in _rules(section.title, section.content)]
    chosen: dict[str, Entry] = {}
    free = RULES_BYTES
    for _, spans, section in sorted(rules, key=lambda rule: -rule[0])[:_MOST_TRIED]:
        earlier = chosen.get(section.id)
        grown = replace(section, spans=tuple(sorted({*spans, *(earlier.spans if earlier else ())})))
        if (cost := grown.size - (earlier.size if earlier else 0)) <= free:
            chosen[section.id], free = grown, free - cost
    return list(chosen.values())


@lru_cache(maxsize=2 * _MOST_SECTIONS)
def _rules(title: str, content: str) -> list[tuple[float, tuple[Span, ...]]]:
    """Each piece's score, and the spans to send for it: those that it depends on, and its own."""
    found = []
    places: Counter[tuple[Span, ...]] = Counter()
    is_english = _ENGLISH.search(content) or content.isascii()
    for (start, end), leads in pieces(content):
        opening = _OPENING.match(content, start, end) if end - start > _LONG_CHARS else None
        end = opening.end() if opening and _RULE.search(opening[0]) else end
        places[leads[:1]] += 1
        above = [content[slice(*lead)] for lead in leads]
        # A list's introduction often holds the order, as in "Before you commit, you must:".
        text = "\n".join([*(lead for lead in above if not lead.startswith("#")), content[start:end]])
        prose = text.partition("```")[0]
        among_rules = bool(_RULES_TITLE.search(" ".join([title, *above])))
        is_code = not prose.strip() or content.count("```", 0, start) % 2 or text.count("```") % 2
        # Orders are recognized only in English, so in another language any prose may be a rule.
        if is_code or (is_english and not among_rules and not _RULE.search(prose)):
            continue
        score = sum(weight for sign, weight in _WEIGHTS if sign.search(prose))
        score += 0.5 * among_rules - 0.3 * min(len(_PARTICULAR.findall(prose)), 4)
        # Authors put the main rule first under its heading, and a short rule leaves room for others.
        score -= 0.5 * math.log(places[leads[:1]]) + 0.8 * math.log((byte_size(text) + 60) / 200)
        found.append((score, (*leads, (start, end))))
    return found
