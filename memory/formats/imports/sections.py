"""Splits Markdown or text into one draft per section, or per top-level bullet. No line is lost."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from memory.common.limits import CONTENT_CHARS, MOST_SLOTS, TITLE_CHARS
from memory.common.text import repeat_key
from memory.formats.imports.drafts import Draft, Split
from memory.formats.markdown.outline import BULLET, HEADING_LINE, Outline, body_line, heading
from memory.formats.markdown.titles import extended, heading_title, opening_words, with_subject

# The deepest level of heading that starts a new section.
_DEEPEST_CUT = {Split.SECTION: 2, Split.BULLET: 6}
_BULLET = re.compile(rf"^{BULLET}", re.MULTILINE)
_AFTER_BULLET = re.compile(rf"\n(?={BULLET})|\n[ \t]*+\n(?=[^\s\0#])(?![-*_ ]{{3,}}+(?![^\n]))")
# This matches only lines that cannot be an `@file` line or a divider, which an import ignores.
_SURELY_TEXT = r"(?!#)(?=[^\w\n]*+\w)(?!.*@)(?![ \t]*+_)"


class _Section(NamedTuple):
    """Offsets in the text: where its headings start, where the text below them starts, and its end."""

    start: int
    body: int
    end: int


class _Piece(NamedTuple):
    offset: int
    title: str
    content: str
    heading: str
    is_whole_section: bool


def _sections(outline: Outline, deepest: int) -> Iterator[_Section]:
    """Yields the sections. A heading with no text joins the next section, or the last if it ends the file."""
    masked = outline.masked
    bodies, headings = body_line(deepest), re.compile(f"^{heading(deepest)}", re.MULTILINE)
    start = outline.front_matter_end
    body = bodies.search(masked, start)
    if not body:
        yield _Section(start, start, len(masked))
    while body:
        cut = headings.search(masked, body.end())
        next_body = bodies.search(masked, cut.start()) if cut else None
        end = cut.start() if cut and next_body else len(masked)
        yield _Section(start, body.start(), end)
        start, body = end, next_body


def _bullet_starts(masked: str, section: _Section) -> Iterator[int]:
    """Yields where each bullet or other text starts. A line ending in ":" joins the bullet below."""
    start = section.body
    while True:
        yield start
        if not _BULLET.match(masked, start):
            bullet = _BULLET.search(masked, start, section.end)
            if not bullet:
                return
            is_introduction = masked[start : bullet.start()].rstrip("* \t\n").endswith((":", "："))
            start = bullet.start()
            if not is_introduction:
                continue
        cut = _AFTER_BULLET.search(masked, start, section.end)
        if not cut:
            return
        start = cut.end()


def _spans(outline: Outline, section: _Section, split: Split) -> Iterator[tuple[int, int]]:
    start = section.body
    if split is Split.BULLET:
        for cut in _bullet_starts(outline.masked, section):
            if cut > start:
                yield start, cut
                start = cut
    yield start, section.end


def _fallback_title(outline: Outline, section: _Section, description: str) -> str:
    """Makes a title for a section whose headings do not give one."""
    if description and section.start == outline.front_matter_end:
        return opening_words(description)
    text = outline.text[section.start : section.end].strip() or outline.text.strip()
    return opening_words(text[:CONTENT_CHARS])


def _section_pieces(outline: Outline, section: _Section, split: Split, description: str) -> Iterator[_Piece]:
    headings = outline.text[section.start : section.body].strip()
    name = heading_title(headings[:CONTENT_CHARS])
    has_front_matter = 0 < outline.front_matter_end == section.start
    fits_title = 0 < len(name) <= TITLE_CHARS and len(headings) <= CONTENT_CHARS
    # Headings stay in the content if a title cannot hold them, or if front matter comes before them.
    replaced = headings if fits_title and not has_front_matter else ""
    subject = name if fits_title else _fallback_title(outline, section, description)

    for start, end in _spans(outline, section, split):
        title = subject
        if split is Split.BULLET and (start > section.body or _BULLET.search(outline.masked, start, end)):
            words = opening_words(outline.text[start:end].strip()[:CONTENT_CHARS])
            if not name:
                title = words
            elif not replaced or len(f"{subject}: {words}") <= TITLE_CHARS:
                title = extended(subject.rstrip(":：") or subject, f": {words}")
        is_whole = (start, end) == (section.body, section.end) and end - start <= CONTENT_CHARS
        if start == section.body and not replaced:
            start = 0 if has_front_matter else section.start
        for part, (offset, content) in enumerate(outline.pieces(start, end), 1):
            if part > 1:
                yield _Piece(
                    offset, _title_of_part(outline, offset, content, title, part), content, "", False
                )
            elif replaced:
                yield _Piece(outline.text.index("#", section.start), title, content, replaced, is_whole)
                replaced = ""
            else:
                yield _Piece(offset, title, content, "", is_whole)


def _title_of_part(outline: Outline, offset: int, content: str, title: str, part: int) -> str:
    """Titles a later piece of a long section: by its subheading if that covers most of it, or by number."""
    headings = HEADING_LINE.finditer(outline.masked, offset, offset + len(content))
    if (first := next(headings, None)) and first.start() == offset:
        peer = next((other for other in headings if len(other[1]) <= len(first[1])), None)
        if not peer or peer.start() - offset > len(content) / 2:
            return extended(title, f" › {opening_words(content)}")
    return extended(title, f" (part {part})")


def _heading_path(above: dict[int, str], outline: Outline, section: _Section) -> str:
    """Updates `above`, the enclosing headings by depth, for this section, and returns them as a path."""
    for line in HEADING_LINE.finditer(outline.masked, section.start, section.body):
        for depth in [depth for depth in above if depth >= len(line[1])]:
            del above[depth]
        above[len(line[1])] = heading_title(line[0][:TITLE_CHARS])
    return " › ".join(filter(None, above.values()))


def least_sections(text: str, split: Split) -> int:
    """Quickly counts a lower bound on the drafts of `read_sections`, stopping past the limit."""
    masked = f"\n{Outline(text).masked}"
    starts = [rf"\n{heading(_DEEPEST_CUT[split])}.*+\s*\n{_SURELY_TEXT}"]
    if split is Split.BULLET:
        starts.append(rf"\n(?={BULLET}){_SURELY_TEXT}")
    return max(sum(1 for _ in islice(re.finditer(start, masked), MOST_SLOTS + 1)) for start in starts)


def read_sections(
    text: str, split: Split, place: Callable[[int], str], description: str = "", subject: str = ""
) -> Iterator[Draft]:
    """Yields the drafts of a non-blank text with LF line ends. `place` formats a line number.

    Pass a `subject` if the file is about one part of a project. Its titles then say which part.
    """
    above: dict[int, str] = {}
    outline = Outline(text)
    seen: Counter[str] = Counter()
    # Most files have no split section, so pieces are hashed and added to `seen` only once one appears.
    unhashed: list[_Piece] = []
    line, counted = 1, 0
    for section in _sections(outline, _DEEPEST_CUT[split]):
        name = _heading_path(above, outline, section)
        for piece in _section_pieces(outline, section, split, description):
            line += text.count("\n", counted, piece.offset)
            counted = piece.offset
            title = piece.title
            unhashed.append(piece)
            # Number equal pieces of split sections, or the import would drop them as repeats.
            if not piece.is_whole_section:
                keys = [repeat_key(each.title, each.content) for each in unhashed]
                seen.update(keys)
                unhashed.clear()
                if (number := seen[keys[-1]]) > 1:
                    title = extended(title, f" ({number})")
            yield Draft(
                with_subject(title, piece.content, above.get(1, ""), subject) if name else title,
                piece.content,
                place=place(line),
                heading=piece.heading,
                section=name,
                short_title=title,
            )
