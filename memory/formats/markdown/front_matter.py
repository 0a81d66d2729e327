"""Reading front matter. Not by a YAML parser: much of it is not valid, such as Cursor's `globs: *.ts`."""

import re

from memory.common.text import squeeze
from memory.formats.markdown.outline import front_matter_end

_REMARK = re.compile(r"(?<!\S)#(?!\S).*")
_LIST_MARK = re.compile(r"^ *+- ", re.MULTILINE)
# A comma inside braces or brackets separates nothing.
_ITEM = re.compile(r"(?:\{(?:[^{}\n]|\{[^{}\n]*+\})*+\}|\[[^][\n]*+\]|[^,\n])++")
_FLOW_LIST = re.compile(r"\[((?:[^][]|\[[^][]*+\])*+)\]")


def end_of(text: str) -> int:
    """Cursor puts an empty one of its own in front of any that was pasted in."""
    first = front_matter_end(text)
    return first + front_matter_end(text[first:]) if "alwaysApply:" in text[:first] else first


def value(front_matter: str, key: str) -> str:
    """At any depth, as `type` may stand under `metadata`."""
    text = squeeze(_raw(front_matter, key))
    if re.fullmatch(r'"(?:[^"\\]|\\.)*+"', text):
        return re.sub(r'\\(["\\])', r"\1", text[1:-1])
    if re.fullmatch("'(?:[^']|'')*+'", text):
        return text[1:-1].replace("''", "'")
    return text


def values(front_matter: str, key: str) -> list[str]:
    """A list in either of YAML's styles, or a text with commas."""
    text = _LIST_MARK.sub("", _REMARK.sub("", _raw(front_matter, key)).rstrip() + "\n")
    if flow := _FLOW_LIST.fullmatch(text.strip()):
        text = flow[1]
    items = (item.strip(" \t\"'").replace("\\\\", "\\") for item in _ITEM.findall(text))
    return [item for item in items if item not in ("", "null", "~")]


def _raw(front_matter: str, key: str) -> str:
    entry = rf"^( *+){key}:(.*+(?:\n++\1(?: |- |# |\]).*+)*+)"
    texts = (text for _, text in re.findall(entry, front_matter, re.MULTILINE | re.IGNORECASE))
    return re.sub(r"\A *[>|][+-]? *\n", "", next(filter(str.strip, texts), ""))
