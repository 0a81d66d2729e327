"""Converts DOCX to Markdown. The mammoth library turns it into HTML first."""

import re
from collections import Counter
from collections.abc import Iterable
from io import BytesIO
from itertools import islice
from typing import Any
from zipfile import ZipFile

import mammoth
from lxml import etree  # type: ignore[import-untyped]

from memory.common.limits import DOCX_TAGS, DOCX_UNPACKED_BYTES, MIB
from memory.common.refusals import Invalid, TooLarge
from memory.formats.documents import equations, html
from memory.formats.documents.converted import Converted, check_tag_count, check_text_size, left_out
from memory.formats.documents.numbering import WordNumbering, as_int

# These noncharacters pass through mammoth as markers: one ends a list label, and one keeps a line of code
# from being dropped as empty.
LABEL_END, KEEP = "\ufdd0", "\ufdd1"
CODE_STYLE = "CarryoverCode"
_PARSED = re.compile(r"word/(?:document|footnotes|endnotes|comments|numbering|styles)\d*\.xml")
_WITH_TEXT = re.compile(r"word/(?:document|footnotes|endnotes)\d*\.xml")
_MARGINS = {
    "page headers": re.compile(r"word/header\d*\.xml"),
    "page footers": re.compile(r"word/footer\d*\.xml"),
    "comments": re.compile(r"word/comments\d*\.xml"),
}
_COMMENT_END = re.compile(rb"</(?:\w++:)?comment>")
_SOME_TEXT = re.compile(rb"<(?:\w++:)?t(?:\s[^<>]*+)?>\s*+[^<]")
_STYLE_MAP = f"p[style-name='Title'] => h1:fresh\np.{CODE_STYLE} => pre:separator('\\n')"
_ITEM = re.compile(rf"<li>(?:([0-9]{{1,9}})[.)]?{LABEL_END})?")

_CODE_NAME = re.compile(r"\b(?:source ?)?code(?: ?block)?$|preformatted|verbatim", re.IGNORECASE)
_CODE_FONT = re.compile(r"courier|consol|menlo|monaco|\bmono\b|\bcode\b", re.IGNORECASE)
_HEADING = re.compile(r"heading|title", re.IGNORECASE)
_SYMBOL_FONTS = ("Symbol", "Webdings", "Wingdings", "Wingdings 2", "Wingdings 3")
_MAX_STYLE_DEPTH = 20
# Word measures indents in twips, which are twentieths of a point.
_TWIPS_PER_SPACE = 180
_MAX_INDENT = 80
# A longer line is prose, so its indentation has no meaning to keep.
_MAX_CODE_LINE_CHARS = 120
_UNREADABLE = {
    "{*}chart": "charts",
    "{*}relIds": "SmartArt diagrams",
    "{*}OLEObject": "embedded objects (such as sheets or old-style equations)",
    "{*}control": "ActiveX controls",
    "{*}altChunk": "embedded documents",
}


def convert(name: str, data: bytes) -> Converted:
    with ZipFile(BytesIO(data)) as archive:
        _check_parts(name, archive)
        rewritten, warnings = _rewrite(name, archive)
    result = mammoth.convert_to_html(
        rewritten, style_map=_STYLE_MAP, include_embedded_style_map=False, convert_image=lambda image: []
    )
    if any("w:sym" in message.message for message in result.messages):
        warnings.append(f"{name} has symbols in a font that cannot be read. They are left out.")
    # Markdown numbers only with digits. Any other label stays in the text, after a bullet.
    markup = _ITEM.sub(lambda item: f"<li value={item[1]}>" if item[1] else "<li type=disc>", result.value)
    markup = markup.replace(LABEL_END, " ").replace(KEEP, "")
    return Converted(html.from_markup(name, f"<body>{markup}</body>").markdown, warnings)


def _parse(archive: ZipFile, path: str) -> Any:
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True)
    return etree.fromstring(archive.read(path) if path in archive.namelist() else b"<none/>", parser)


def _rewrite(name: str, archive: ZipFile) -> tuple[BytesIO, list[str]]:
    roots = {path: _parse(archive, path) for path in filter(_WITH_TEXT.fullmatch, archive.namelist())}
    check_text_size(name, sum(len(t.text or "") for root in roots.values() for t in root.iter("{*}t")))
    # DOCX has two variants, Strict and Transitional, and each has its own XML namespace.
    w = next((root.tag[: root.tag.find("}") + 1] for root in roots.values()), "")
    rewriter = Rewriter(w, _parse(archive, "word/styles.xml"), _parse(archive, "word/numbering.xml"))
    buffer = BytesIO()
    with ZipFile(buffer, "w") as copy:
        for path in dict.fromkeys(archive.namelist()):
            if path in roots:
                rewriter.rewrite(roots[path])
                copy.writestr(path, etree.tostring(roots.pop(path), encoding="utf-8"))
            elif path.endswith((".xml", ".rels")):
                copy.writestr(path, archive.read(path))
    warnings = left_out(name, {**rewriter.unreadable, **_count_margin_texts(archive)})
    if rewriter.numbering.unknown_formats:
        warnings.append(f"{name} has list numbers in words or another script. They are given in digits.")
    return buffer, warnings


def _count_margin_texts(archive: ZipFile) -> dict[str, int]:
    """Counts the headers, footers and comments that have text.

    This uses patterns and not a parser, because the limit on tags does not cover headers and footers.
    """
    counts = {}
    for kind, path in _MARGINS.items():
        parts: Iterable[bytes] = map(archive.read, filter(path.fullmatch, archive.namelist()))
        if kind == "comments":
            parts = (comment for part in parts for comment in _COMMENT_END.split(part))
        counts[kind] = sum(1 for part in parts if _SOME_TEXT.search(part))
    return counts


def _check_parts(name: str, archive: ZipFile) -> None:
    if sum(part.file_size for part in archive.infolist()) > DOCX_UNPACKED_BYTES:
        raise TooLarge(f"{name} unpacks to more than the limit of {DOCX_UNPACKED_BYTES // MIB} MiB.")
    if not any(path.startswith("word/") for path in archive.namelist()):
        raise Invalid(f"{name} is not a DOCX, although its name says so: it holds no Word document.")
    parts = map(archive.read, filter(_PARSED.fullmatch, archive.namelist()))
    check_tag_count(name, sum(part.count(b"<") for part in parts), DOCX_TAGS)


class Rewriter:
    """Rewrites the Word markup that mammoth would drop, such as list numbers, into markup that it keeps.

    In Word's XML, a paragraph (`p`) holds runs (`r`) of text (`t`), and `pPr` and `rPr` hold their settings.
    `w` is the namespace of those tags.
    """

    def __init__(self, w: str, styles: Any, numbering: Any) -> None:
        self.unreadable: Counter[str] = Counter()
        self.numbering = WordNumbering(numbering, w)
        self._w = w
        self._styles = {style.get(f"{w}styleId"): style for style in styles.iterfind(f"{w}style")}
        self._inherited: dict[tuple[str, str, str], str] = {}
        self._code_margin = 0
        self._last_code = None

    def rewrite(self, root: Any) -> None:
        w = self._w
        etree.strip_elements(root, f"{w}moveFrom", with_tail=False)
        for tag, kind in _UNREADABLE.items():
            self.unreadable[kind] += sum(1 for _ in root.iter(tag))
        # A text box is stored twice, and must be counted once.
        etree.strip_elements(root, "{*}Choice", with_tail=False)
        self.unreadable["pictures"] += sum(1 for _ in root.iter("{*}blip"))
        self.unreadable["pictures"] += len(root.findall(f".//{w}pict//{{*}}imagedata"))
        etree.strip_tags(root, f"{w}fldSimple", f"{w}dir", f"{w}bdo")
        for tag, known in (("cr", "br"), ("ptab", "tab")):
            for node in list(root.iter(w + tag)):
                node.tag = w + known
        for tag in ("{*}oMathPara", "{*}oMath"):
            for node in list(root.iter(tag)):
                node.getparent().replace(node, self._new_run(equations.one_line(equations.from_word(node))))
        for skipped in list(root.iter(f"{w}gridBefore")):
            self._fill_row(skipped)
        for run in list(root.iter(f"{w}r")):
            self._rewrite_run(run)
        for paragraph in list(root.iter(f"{w}p")):
            self._rewrite_paragraph(paragraph)

    def _new_run(self, text: str) -> Any:
        run = etree.Element(f"{self._w}r")
        etree.SubElement(run, f"{self._w}t").text = text
        return run

    def _find(self, node: Any, path: str) -> Any:
        for step in path.split("/"):
            if node is not None:
                node = next(node.iterchildren(self._w + step), None)
        return node

    def _get(self, node: Any, path: str, attribute: str = "val") -> str:
        found = self._find(node, path)
        return "" if found is None else str(found.get(self._w + attribute, ""))

    def _style_setting(self, style: str, path: str, attribute: str = "val") -> str:
        """A style's setting, which it may inherit from the style that it is based on."""
        key = style, path, attribute
        if key not in self._inherited:
            value = ""
            for _ in range(_MAX_STYLE_DEPTH):
                value = value or self._get(self._styles.get(style), path, attribute)
                style = self._get(self._styles.get(style), "basedOn")
            self._inherited[key] = value
        return self._inherited[key]

    def _set(self, node: Any, path: str, value: str) -> None:
        for step in path.split("/"):
            found = self._find(node, step)
            node = etree.SubElement(node, self._w + step) if found is None else found
        node.set(f"{self._w}val", value)

    def _font(self, run: Any, paragraph_style: str = "") -> str:
        font = "rPr/rFonts", "ascii"
        return (
            self._get(run, *font)
            or self._style_setting(self._get(run, "rPr/rStyle"), *font)
            or self._style_setting(paragraph_style, *font)
        )

    def _is_on(self, run: Any, switch: str) -> bool:
        """Whether a setting such as `strike` is on for a run, directly or through its character style."""
        for owner in (run, self._styles.get(self._get(run, "rPr/rStyle"))):
            if (found := self._find(owner, f"rPr/{switch}")) is not None:
                return found.get(f"{self._w}val") not in ("0", "false", "off")
        return False

    def _fill_row(self, skipped: Any) -> None:
        """Inserts an empty cell for the columns that a table row skips, so that its cells stay aligned."""
        columns = as_int(skipped.get(f"{self._w}val"), 0)
        row = skipped.getparent().getparent()
        # Ignore a `gridBefore` that is nested deeper: it is an old setting kept by tracked changes.
        if columns > 0 and row.tag == f"{self._w}tr":
            cell = etree.Element(f"{self._w}tc")
            self._set(cell, "tcPr/gridSpan", str(columns))
            row.insert(0, cell)

    def _rewrite_run(self, run: Any) -> None:
        w = self._w
        # A drop-down field becomes the text of its chosen entry.
        if (choices := self._find(run, "fldChar/ffData/ddList")) is not None:
            chosen = max(0, as_int(self._get(choices, "result") or self._get(choices, "default"), 0))
            for entry in islice(choices.iterfind(f"{w}listEntry"), chosen, chosen + 1):
                run.addprevious(self._new_run(entry.get(f"{w}val", "")))
        if self._find(run, "rPr") is None:
            return
        if self._is_on(run, "vanish"):
            self.unreadable["hidden pieces of text"] += self._find(run, "t") is not None
            etree.strip_elements(run, f"{w}t", with_tail=False)
        if self._is_on(run, "strike") or self._is_on(run, "dstrike"):
            self._set(run, "rPr/strike", "true")
        alignment = self._style_setting(self._get(run, "rPr/rStyle"), "rPr/vertAlign")
        if alignment and not self._get(run, "rPr/vertAlign"):
            self._set(run, "rPr/vertAlign", alignment)
        # mammoth translates a symbol font's characters only if they are in a `sym` element.
        if (font := self._font(run)) in _SYMBOL_FONTS:
            for text in run.findall(f"{w}t"):
                if len(symbol := (text.text or "").strip()) == 1 and ord(symbol) >> 8 in (0, 0xF0):
                    text.addprevious(
                        etree.Element(f"{w}sym", {f"{w}font": font, f"{w}char": f"{ord(symbol):04X}"})
                    )
                    text.text = text.text.replace(symbol, "")

    def _rewrite_paragraph(self, paragraph: Any) -> None:
        # A paragraph that was deleted with tracked changes must not use up a list number.
        if self._find(paragraph, "pPr/rPr/del") is not None:
            return
        style = self._get(paragraph, "pPr/pStyle")
        list_id = self._get(paragraph, "pPr/numPr/numId") or self._style_setting(style, "pPr/numPr/numId")
        if list_id not in ("", "0"):
            depth = self._get(paragraph, "pPr/numPr/ilvl") or self._style_setting(style, "pPr/numPr/ilvl")
            label = self.numbering.next_label(list_id, depth, style)
            if label and any(paragraph.itertext()):
                paragraph.insert(0, self._new_run(label + LABEL_END))
        elif _HEADING.match(self._style_setting(style, "name") or style):
            return
        elif self._is_code(paragraph, style):
            indent = as_int(self._get(paragraph, "pPr/ind", "left"), 0)
            indent += as_int(self._get(paragraph, "pPr/ind", "firstLine"), 0)
            if not self._follows_code(paragraph):
                self._code_margin = indent
            spaces = min((indent - self._code_margin) // _TWIPS_PER_SPACE, _MAX_INDENT)
            self._set(paragraph, "pPr/pStyle", CODE_STYLE)
            paragraph.insert(0, self._new_run(KEEP + " " * spaces))
            self._last_code = paragraph
        else:
            self._keep_indents(paragraph)

    def _follows_code(self, paragraph: Any) -> bool:
        return self._last_code is not None and paragraph.getprevious() is self._last_code

    def _is_code(self, paragraph: Any, style: str) -> bool:
        w = self._w
        if paragraph.getparent().tag not in (f"{w}body", f"{w}sdtContent", f"{w}tc"):
            return False
        # A block of code has no place for a link's address or a text box.
        if next(paragraph.iter(f"{w}hyperlink", f"{w}txbxContent"), None) is not None:
            return False
        if _CODE_NAME.search(self._style_setting(style, "name") or style):
            return True
        runs = [text.getparent() for text in paragraph.iter(f"{w}t") if (text.text or "").strip()]
        if not runs:
            return self._follows_code(paragraph)
        return all(_CODE_FONT.search(self._font(run, style)) for run in runs)

    def _keep_indents(self, paragraph: Any) -> None:
        """Turns the indentation of short lines into non-breaking spaces, since HTML drops other spaces."""
        w = self._w
        nodes = [node for run in paragraph.iterchildren(f"{w}r") for node in run]
        lines: list[list[Any]] = [[]]
        for node in nodes:
            if node.tag == f"{w}br":
                lines.append([])
            elif node.tag in (f"{w}t", f"{w}tab"):
                lines[-1].append(node)
        for line in lines:
            whole_line = "".join(node.text or "" for node in line)
            if len(whole_line) > _MAX_CODE_LINE_CHARS or not whole_line.strip():
                continue
            for node in line:
                text = "\t" if node.tag == f"{w}tab" else node.text or ""
                rest = text.lstrip(" \t")
                node.tag = f"{w}t"
                node.text = "\xa0" * len(text.removesuffix(rest).expandtabs(4)) + rest
                if rest:
                    break
