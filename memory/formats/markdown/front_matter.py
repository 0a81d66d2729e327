"""Reads front matter without a YAML parser, since much of it is invalid, like Cursor's `globs: *.ts`."""

import contextlib
import json
import re

from memory.common.globs import split_patterns
from memory.common.text import squeeze
from memory.formats.markdown.outline import LEADING_COMMENTS, front_matter_end

_REMARK = re.compile(r"(?<!\S)#(?!\S).*")
_LIST_MARK = re.compile(r"^ *+- ", re.MULTILINE)
_FLOW_LIST = re.compile(r"\[((?:[^][]|\[[^][]*+\])*+)\]")


def end_of(text: str) -> int:
    """Returns where the front matter ends. Cursor may have put a block of its own before a pasted one."""
    first = front_matter_end(text)
    return first + front_matter_end(text[first:]) if "alwaysApply:" in text[:first] else first


def value(front_matter: str, key: str) -> str:
    """Returns a key's text. The key may be nested, as `type` is under `metadata`."""
    text = squeeze(_raw(front_matter, key))
    if re.fullmatch(r'"(?:[^"\\]|\\.)*+"', text):
        return re.sub(r'\\(["\\])', r"\1", text[1:-1])
    if re.fullmatch("'(?:[^']|'')*+'", text):
        return text[1:-1].replace("''", "'")
    return text


def values(front_matter: str, key: str) -> list[str]:
    """Returns a key's items, from a YAML list in either style or from comma-separated text."""
    if not (raw := _raw(front_matter, key)):
        return []
    # A quoted command may hold commas and quotes of its own.
    with contextlib.suppress(ValueError, RecursionError):
        if key == "commands" and raw.strip().startswith('["'):
            return [str(item) for item in json.loads(raw.strip())]
    text = _LIST_MARK.sub("", _REMARK.sub("", raw).rstrip() + "\n")
    if flow := _FLOW_LIST.fullmatch(text.strip()):
        text = flow[1]
    written = (item for line in text.split("\n") for item in split_patterns(line))
    items = (item.strip(" \t\"'").replace("\\\\", "\\") for item in written)
    return [item for item in items if item not in ("", "null", "~")]


def _raw(front_matter: str, key: str) -> str:
    if key.lower() not in front_matter.lower():
        return ""
    entry = rf"^( *+){key}:(.*+(?:\n++\1(?: |- |# |\]).*+)*+)"
    texts = (
        text
        for _, text in re.findall(
            entry, re.sub(rf"\A{LEADING_COMMENTS}", "", front_matter), re.MULTILINE | re.IGNORECASE
        )
    )
    return re.sub(r"\A *[>|][+-]? *\n", "", next(filter(str.strip, texts), ""))
