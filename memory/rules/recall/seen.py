"""What a run has been sent, as short strings that a client hands back without reading them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from accounts.refusals import Invalid
from memory.rules.briefing.material import Mark, Span
from memory.rules.recall.material import Candidate, Stretch

WHOLE = ((0, 10**9 - 1),)
# In place of a mark: the run has been told that it no longer holds.
GONE = "gone"

_ID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_MARKS = rf"(?:(?:{'|'.join(Mark)})(?:\+|(?=:))){{0,{len(Mark)}}}"
_ITEM = re.compile(
    rf"([mf]):({_ID}):(\d{{1,10}}):({GONE}|{_MARKS}):((?:\d{{1,9}}-\d{{1,9}},?){{0,500}})", re.ASCII
)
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


def read_seen(items: Iterable[str]) -> dict[str, Seen]:
    """By id. A later item adds to an earlier one of the same version, and otherwise replaces it."""
    found: dict[str, Seen] = {}
    spans: dict[str, list[Span]] = {}
    for item in items:
        if not (parts := _ITEM.fullmatch(item)):
            raise Invalid.about("seen", "takes what earlier replies gave in `seen`, or ids.")
        kind, seen_id, version, mark, stretches = parts.groups()
        earlier = found.get(seen_id)
        if earlier is None or earlier.version != int(version) or GONE in (mark, earlier.mark):
            spans[seen_id] = []
        spans[seen_id] += [(int(a), int(b)) for a, b in re.findall(r"(\d{1,9})-(\d{1,9})", stretches)]
        found[seen_id] = Seen(seen_id, int(version), kind == "f", mark, spans[seen_id])
    return found


def unseen(candidates: Iterable[Candidate], had: Mapping[str, Seen]) -> Iterator[Candidate]:
    """Of one that a budget cut short, the rest."""
    for found in candidates:
        (_, end), rest = found.stretch
        for first, last in sorted(had[found.source.id].spans) if found.source.id in had else ():
            if first <= end - len(rest) < last:
                rest = rest[last - (end - len(rest)) :].lstrip()
        if rest:
            yield found._replace(stretch=Stretch((end - len(rest), end), rest))
