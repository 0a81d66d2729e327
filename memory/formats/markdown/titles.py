"""Titles for pieces of Markdown."""

import re

from memory.common.limits import TITLE_CHARS
from memory.common.text import squeeze
from memory.formats.markdown.outline import BULLET, heading

_OPENING_CHARS = 80
_MARKER = re.compile(rf"^(?:{heading(6)}|{BULLET}(?:\[[ xX]\])?|>)")
_LINK = re.compile(r"!?\[([^\[\]]*+)\]\([^()]*+\)")
# This matches a line with words in it, together with the next line if a sentence wraps onto that.
_WORDY_LINE = re.compile(
    r"^(?![ \t]*+(?:```|~~~|</?\w[^<>\n]*+>$))(?:#.*\w.*|[^\w\n]*+\w.*(?:(?<=[\w,`])\n *+[a-z`](?!``).*)?)",
    re.MULTILINE,
)
_SENTENCE = re.compile(r".{20,}?(?<!e\.g)(?<!i\.e)(?=[.!?] [A-Z]|[。！？])")
_FILE_NAME = r"(?i:agents?|claude|gemini|copilot-instructions)\.md"
# A top heading such as "CLAUDE.md" or "Repository Guidelines", which could stand above any file.
_GENERIC_HEADING = re.compile(
    r"(?:\W|agents?|ai|claude|code|context|for|gemini|guide(?:lines)?|instructions|md|notes|overview|project"
    r"|repository|rules)*",
    re.IGNORECASE,
)


def shorten(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    space = text.rfind(" ", limit * 2 // 3, limit)
    return text[: space if space > 0 else limit - 1].rstrip() + "…"


def heading_title(headings: str) -> str:
    """Joins one or more heading lines into a title, such as "Testing › Fixtures"."""
    names = []
    for line in headings.split("\n"):
        words = line.lstrip("#").split()
        if words and not words[-1].strip("#"):
            words.pop()
        if words:
            names.append(" ".join(words))
    return " › ".join(names)


def opening_words(content: str) -> str:
    """Returns the first sentence of the first line that has words, without its markup."""
    found = _WORDY_LINE.search(content)
    line = squeeze(found[0] if found else content)[:TITLE_CHARS]
    plain = squeeze(_LINK.sub(r"\1", _MARKER.sub("", line)).replace("**", ""))
    sentence = _SENTENCE.match(plain)
    return shorten((sentence[0] if sentence else plain).rstrip(".:： ") or line.strip(), _OPENING_CHARS)


def extended(title: str, ending: str) -> str:
    """Appends an ending such as " (part 2)", shortening the title to make room for it."""
    return shorten(title, TITLE_CHARS - len(ending)) + ending


def with_subject(title: str, content: str, top_heading: str, fallback: str) -> str:
    """Puts the file's top heading before a title, or `fallback` if that heading names no subject.

    A file about the whole project has no `fallback`. A heading such as "CLAUDE.md" is always left out.
    """
    title = re.sub(rf"^{_FILE_NAME}(?: › |: )", "", title)
    title = re.sub(rf"^{_FILE_NAME}(?=$| \((part )?\d+\)$)", lambda _: opening_words(content), title)
    if not fallback:
        return title
    if _GENERIC_HEADING.fullmatch(top_heading):
        longer = f"{squeeze(fallback)} › {title.removeprefix(f'{top_heading} › ')}"
    elif re.match(rf"{re.escape(top_heading.rstrip(':：'))}(?:$|[:：]| [›(])", title):
        return title
    else:
        longer = f"{top_heading} › {title}"
    return longer if len(longer) <= TITLE_CHARS else title
