"""Changes passages of a Markdown file, and keeps every other byte of it."""

import codecs
import re
from collections.abc import Container, Iterator
from difflib import SequenceMatcher

from memory.common.limits import CONTENT_CHARS
from memory.common.secrets import REDACTED, redact
from memory.formats.decoding import decode
from memory.formats.markdown.ignored import find_ignored
from memory.formats.markdown.markup import Span, blanked
from memory.formats.markdown.outline import HEADING_LINE, Outline, body_line
from memory.formats.markdown.titles import heading_title
from memory.formats.synced_block import find_blocks, find_rules

_LINE = re.compile(r"\n.*|.+")
_MARKED_ENCODINGS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class EditableFile:
    """A Markdown file that is searched as an import reads it, and edited as it is on disk.

    `text` is what an import reads: no front matter, comments, includes or secrets. The whole file is held as
    a list of cells, at first one for each character, and `_cell_of` maps each offset in `text` to its cell.
    An edit only changes what cells hold, so offsets in `text` stay valid. An extra line break comes first, so
    that every line starts with one.
    """

    def __init__(self, name: str, data: bytes, allowed_secrets: Container[str]) -> None:
        decode(name, data)  # This refuses anything but UTF-8 and UTF-16.
        self._encoding = _MARKED_ENCODINGS.get(data[:2], "utf-8")
        whole = data.decode(self._encoding)
        self._bom = "\ufeff" if whole.startswith("\ufeff") else ""
        self._newline = next(iter(re.findall(r"\r\n?|\n", whole)), "\n")
        self._cells = ["\n", *re.findall(r"\r\n|(?s:.)", whole.removeprefix(self._bom)), ""]
        self._original = self._cells.copy()
        text = "".join("\n" if cell.startswith("\r") else cell for cell in self._cells)
        self._cell_of = list(range(len(self._cells)))
        text = self._hide(text, sorted([*find_blocks(text), *find_rules(text)]))
        text = self._hide(text, find_ignored(text))
        self.text, secrets = redact(text, allowed_secrets)
        for secret in reversed(secrets):
            first, *others = self._cell_of[secret.start : secret.end]
            for cell in others:
                self._cells[first], self._cells[cell] = self._cells[first] + self._cells[cell], ""
            self._cell_of[secret.start : secret.end] = [first] * len(REDACTED)
        self.headings = list(HEADING_LINE.finditer(Outline(self.text).masked))
        self._added = ""

    def _hide(self, text: str, spans: list[Span]) -> str:
        for start, end in reversed(spans):
            del self._cell_of[start:end]
        return blanked(text, spans, "")

    def find(self, passage: str) -> Iterator[Span]:
        """Yields each place where the passage fills whole lines, or part of a line too long for a memory."""
        passage = passage.strip()
        for found in re.finditer(rf"(\n[ \t]*)?{re.escape(passage)}([ \t]*$)?", self.text, re.MULTILINE):
            edges = ((found[1], found.start()), (found[2], found.end()))
            if passage and all(edge is not None or self._is_in_long_line(at) for edge, at in edges):
                yield found.span()

    def _is_in_long_line(self, at: int) -> bool:
        return f"{self.text}\n".index("\n", at) - self.text.rfind("\n", 0, at) > CONTENT_CHARS

    def section_names(self, span: Span) -> set[str]:
        """Returns the nearest heading above a passage's text, and the nearest `#` or `##` heading."""
        names = set()
        for depth in (2, 6):
            body = body_line(depth).search(self.text, *span)
            end = body.start() if body else span[1]
            above = [line[0] for line in self.headings if line.start() < end and len(line[1]) <= depth]
            names.add(heading_title(above[-1]) if above else "")
        return names

    def replace(self, span: Span, passage: str) -> None:
        """Rewrites only the lines that differ, so that comments between the others stay in place."""
        old = self.text[slice(*span)]
        before, after = _LINE.findall(old), _LINE.findall(old.removesuffix(old.lstrip()) + passage)
        for kind, first, last, new_first, new_last in SequenceMatcher(None, before, after).get_opcodes():
            if kind != "equal":
                start, end = (span[0] + len("".join(before[:line])) for line in (first, last))
                self._write(start, end, "".join(after[new_first:new_last]))

    def _write(self, start: int, end: int, new: str) -> None:
        cell = self._cell_of[start]
        if 0 < start == end and self._original[following := self._cell_of[start - 1] + 1].endswith("\n"):
            # Added lines go before a divider or an include that ends the section.
            cell = following
        new = new.replace("\n", self._newline)
        # The memory has a placeholder where the file has a secret, and the file keeps its own value.
        for secret in re.compile(re.escape(REDACTED)).finditer(self.text, start, end):
            if self._cell_of[secret.start()] == self._cell_of[secret.end() - 1]:
                new = new.replace(REDACTED, self._cells[self._cell_of[secret.start()]], 1)
        for old in self._cell_of[start:end]:
            self._cells[old] = ""
        self._cells[cell] = new + self._cells[cell]

    def remove(self, start: int, end: int) -> None:
        """Removes a passage, and then each heading that has nothing left below it."""
        is_paragraph = not self.text[end : end + 2].strip()
        self._write(len(self.text[:start].rstrip("\n")) if is_paragraph else start, end, "")
        for line in reversed([line for line in self.headings if line.start() <= start]):
            peers = (other for other in self.headings if other.start() > line.start())
            stop = next((peer.start() for peer in peers if len(peer[1]) <= len(line[1])), len(self.text))
            below = "".join(self._cells[cell] for cell in self._cell_of[line.end() : stop])
            if stop > start and not below.strip():
                self._write(len(self.text[: line.start()].rstrip("\n")), line.end(), "")

    def append(self, passage: str) -> None:
        self._added += f"\n{passage}\n".replace("\n", self._newline)

    def to_bytes(self) -> bytes:
        text = "".join(self._cells)
        text = text.lstrip("\r\n") if self._original[1].strip() else re.sub(r"\A\r?\n", "", text)
        if self._added and text and not text.endswith(("\n", "\r")):
            text += self._newline
        return (self._bom + text + (self._added if text else self._added.lstrip())).encode(self._encoding)
