"""What a run has been sent, as short strings that a client hands back without reading them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from memory.common.refusals import Invalid
from memory.core.briefing.material import Span
from memory.core.recall.material import Candidate, Stretch
from memory.core.snapshot.entry import Mark

WHOLE = ((0, 10**9 - 1),)
# In place of a mark: the run has been told that it no longer holds.
GONE = "gone"

_ID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_MARKS = rf"(?:(?:{'|'.join(Mark)})(?:\+|(?=:))){{0,{len(Mark)}}}"
_ITEM = re.compile(
    rf"([mf]):({_ID}):(\d{{1,10}}):({GONE}|{_MARKS}):((?:\d{{1,9}}-\d{{1,9}},?){{0,500}})", re.ASCII
)
_SPAN = re.compile(r"(\d{1,9})-(\d{1,9})")
# An item with a few spans. Longer ones are not kept, which bounds the bytes of those that are.
_SHORT_CHARS = 80
is_bare_id = re.compile(_ID).fullmatch


def _written(spans: Sequence[Span]) -> str:
    return ",".join([f"{start}-{end}" for start, end in spans])


_WHOLE_WRITTEN = _written(WHOLE)


class Seen(NamedTuple):
    id: str
    version: int
    is_file: bool
    mark: str = ""
    spans: Sequence[Span] = WHOLE

    def __str__(self) -> str:
        spans = _WHOLE_WRITTEN if self.spans is WHOLE else _written(self.spans)
        return f"{'f' if self.is_file else 'm'}:{self.id}:{self.version}:{self.mark}:{spans}"

    def covers(self, span: Span) -> bool:
        return any(start <= span[0] and span[1] <= end for start, end in self.spans)


def whole_memory(memory_id: str, version: int, mark: str) -> str:
    """As `Seen` writes it, without making one: a briefing has hundreds."""
    return f"m:{memory_id}:{version}:{mark}:{_WHOLE_WRITTEN}"


def read_seen(items: Iterable[str]) -> dict[str, Seen]:
    """By id. A later item adds to an earlier one of the same version, and otherwise replaces it."""
    found: dict[str, Seen] = {}
    for item in items:
        later = _read_short(item) if len(item) <= _SHORT_CHARS else _read(item)
        earlier = found.get(later.id)
        if earlier and earlier.version == later.version and GONE not in (later.mark, earlier.mark):
            # An item's own spans are a tuple that other requests share. A list is this call's.
            spans = earlier.spans if isinstance(earlier.spans, list) else list(earlier.spans)
            spans.extend(later.spans)
            later = later._replace(spans=spans)
        found[later.id] = later
    return found


def _read(item: str) -> Seen:
    if not (parts := _ITEM.fullmatch(item)):
        raise Invalid.about("seen", "takes what earlier replies gave in `seen`, or ids.")
    kind, seen_id, version, mark, written = parts.groups()
    spans = WHOLE if written == _WHOLE_WRITTEN else tuple((int(a), int(b)) for a, b in _SPAN.findall(written))
    return Seen(seen_id, int(version), kind == "f", mark, spans)


# A run hands back the same items at every call, and the runs of a project share most of theirs.
_read_short = lru_cache(maxsize=10_000)(_read)


def unseen(candidates: Iterable[Candidate], had: Mapping[str, Seen]) -> Iterator[Candidate]:
    """Of one that a budget cut short, the rest."""
    for found in candidates:
        then = had.get(found.source.id)
        if then and then.spans is WHOLE:
            continue
        (_, end), rest = found.stretch
        for first, last in sorted(then.spans) if then else ():
            if first <= end - len(rest) < last:
                rest = rest[last - (end - len(rest)) :].lstrip()
        if rest:
            yield found._replace(stretch=Stretch((end - len(rest), end), rest))
