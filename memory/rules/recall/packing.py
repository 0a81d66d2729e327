"""How much of what matters fits a recall's budget."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from memory.rules.briefing.material import Mark, Span
from memory.rules.limits import BYTES_PER_TOKEN
from memory.rules.recall import rendering
from memory.rules.recall.material import Candidate, Edit, Notice, RecallPlan, Sent, Stretch
from memory.rules.search.english import STOP_WORDS
from memory.rules.search.terms import searchable, terms, with_parts
from memory.rules.text import byte_size

_WORDS_NAMED = 6
_MOST_TRIED = 300
_LEAST_ROOM = 60
_NOTES_PART = 3
_WORD = re.compile(r"[^\W_]+")


class _Room:
    def __init__(self, budget: int, marks: Mapping[str, Mark]) -> None:
        self.free, self.marks = budget * BYTES_PER_TOKEN, marks
        self._teams_share = self.free - self.free // _NOTES_PART
        self.notices: list[Notice] = []
        self.sent: dict[str, Sent] = {}

    def tell(self, notice: Notice) -> None:
        cost = byte_size(rendering.notices([*self.notices, notice])) - byte_size(
            rendering.notices(self.notices)
        )
        if cost <= self.free:
            self.free -= cost
            self.notices.append(notice)

    def send(self, more: Sent, spare: int = 0) -> bool:
        earlier = self.sent.get(more.source.id)
        stretches = sorted({*(earlier.stretches if earlier else ()), *more.stretches})
        grown = replace(earlier or more, stretches=stretches)
        cost = self._size(grown) - (self._size(earlier) if earlier else 0)
        heading = rendering.heading(grown)
        cost += 0 if heading in map(rendering.heading, self.sent.values()) else byte_size(heading)
        if cost > self.free - spare:
            return False
        self.free -= cost
        self.sent[grown.source.id] = grown
        return True

    def correct(self, edit: Edit) -> None:
        """One that other edits have left no room for waits. What its pieces leave unsaid is pointed to."""
        if edit.whole and (self._send_edited(edit.whole, 0) or self.sent):
            return
        for_notice = byte_size(rendering.notices([edit.notice]))
        fitted = [self._send_edited(piece, for_notice) for piece in edit.changed[:_MOST_TRIED]]
        if edit.drops or not 0 < sum(fitted) == len(edit.changed):
            self.tell(edit.notice)

    def take(self, found: Candidate) -> None:
        sent = Sent(found.source, [*found.leads, found.stretch], pattern=found.pattern)
        fits = len(found.stretch.text) < self.free and self.send(sent)
        if not (fits or self.sent):
            self.send(_shortened(sent, self.free))

    def fill(self, candidates: Iterable[Candidate], note_bytes: int) -> list[Candidate]:
        """Returns the notes that came after their share was spent."""
        later = []
        for found in candidates:
            free = self.free
            if found.source.learned and len(found.stretch.text) > note_bytes:
                later.append(found)
            elif free > _LEAST_ROOM:
                self.take(found)
                note_bytes -= (free - self.free) * found.source.learned
        return later

    def _send_edited(self, sent: Sent, spare: int) -> bool:
        """What an agent rewrote keeps to the notes' share."""
        return self.send(sent, max(spare, self._teams_share * sent.source.learned))

    def _size(self, sent: Sent) -> int:
        return byte_size(rendering.item(sent, self.marks.get(sent.source.id)))


def pack(
    budget: int,
    notices: Sequence[Notice],
    edits: Sequence[Edit],
    candidates: Iterable[Candidate],
    marks: Mapping[str, Mark],
    asked: Collection[str],
) -> RecallPlan:
    """Corrections go first, and those with no room wait for the next recall.

    `asked` are the query's terms.
    """
    room = _Room(budget, marks)
    for notice in notices:
        room.tell(notice)
    for edit in edits:
        room.correct(edit)
    edited = {edit.notice.id for edit in edits}
    new = [found for found in islice(candidates, _MOST_TRIED) if found.source.id not in edited]
    # Notes get a share, and then what the team's text leaves, so that no agent can crowd that out.
    for found in room.fill(new, note_bytes=room.free // _NOTES_PART):
        room.take(found)
    return RecallPlan(
        budget,
        room.notices,
        [sent if sent.is_edit else replace(sent, words=_matched(sent, asked)) for sent in room.sent.values()],
        {marked: mark for marked, mark in marks.items() if marked in room.sent},
    )


def _shortened(sent: Sent, room: int) -> Sent:
    """The start of a best match that is larger than the whole budget."""
    (start, _), text = sent.stretches[-1]
    text = text.encode()[: room // 2].decode(errors="ignore").rsplit(" ", 1)[0]
    return replace(sent, stretches=[Stretch((start, start + len(text)), text)])


def _matched(sent: Sent, asked: Collection[str]) -> list[Span]:
    found: dict[str, Span] = {}
    for word in _WORD.finditer(sent.text):
        for term in _terms_of(word[0]):
            if term in asked and word[0].lower() not in STOP_WORDS:
                found.setdefault(term, word.span())
    return sorted(set(found.values()))[:_WORDS_NAMED]


@lru_cache(maxsize=20_000)
def _terms_of(word: str) -> list[str]:
    return terms(searchable(with_parts(word)))
