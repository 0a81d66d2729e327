"""Fills a recall's budget: first with changes to what the run was sent, then with the best matches."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from memory.common.limits import BYTES_PER_TOKEN
from memory.common.text import byte_size
from memory.core.briefing.plan import Span
from memory.core.recall.plan import (
    NOTES_HEADING,
    Candidate,
    Edit,
    Notice,
    NoticeKind,
    Recallable,
    RecallPlan,
    Sent,
    Stretch,
    bullet_for,
    heading_for,
    notices_text,
    whole,
)
from memory.core.search.words.english import BASE_FORMS, STOP_WORDS
from memory.core.search.words.terms import SIGNS, searchable, terms, with_parts
from memory.core.snapshot.entry import UNMARKED, Correction, Entry, Marks

_WORDS_NAMED = 6
_MOST_TRIED = 300
_LEAST_ROOM = 60
_NOTES_PART = 3
# An agent's flag or note can cause these notices, so they count against the notes' share.
_CAUSED_BY_AGENTS = (NoticeKind.DISPUTED, NoticeKind.CONFLICT)
_WORD = re.compile(rf"[^\W_]+(?:[\u0300-\u036f{SIGNS}][^\W_]*)*")


class _Room:
    """What has been packed so far, and the bytes still free. A method's `spare` bytes must stay free."""

    def __init__(self, budget: int, marks: Mapping[str, Marks]) -> None:
        self.free, self.marks = budget * BYTES_PER_TOKEN, marks
        # The bytes left in the notes' share, which covers all text that agents wrote or caused.
        self.note_bytes = self.free // _NOTES_PART
        self._teams_share = self.free - self.note_bytes
        self.notices: list[Notice] = []
        self.sent: dict[str, Sent] = {}
        self.corrections: dict[str, Correction] = {}
        self._headings: set[str] = set()

    def tell(self, notice: Notice, spare: int = 0) -> bool:
        cost = byte_size(notices_text([*self.notices, notice])) - byte_size(notices_text(self.notices))
        if fits := self._pay(cost, "", spare):
            self.notices.append(notice)
        return fits

    def send(self, more: Sent, spare: int = 0) -> bool:
        earlier = self.sent.get(more.source.id)
        if earlier and earlier.is_whole:
            return True
        stretches = _outermost({*(earlier.stretches if earlier else ()), *more.stretches})
        if earlier and more.is_whole:
            stretches = list(more.stretches)
        grown = replace(earlier or more, stretches=stretches)
        cost = self._size(grown) - (self._size(earlier) if earlier else 0)
        if fits := self._pay(cost, heading_for(grown), spare):
            self.sent[grown.source.id] = grown
        return fits

    def propose(self, correction: Correction, spare: int) -> None:
        if self._pay(byte_size(correction.bullet()), NOTES_HEADING, spare):
            self.corrections[correction.memory_id] = correction

    def correct(self, edit: Edit) -> None:
        """Sends an edited text whole, or leaves it for the next recall if other edits took the room.

        If it is too large even alone, sends the changed pieces, and a notice if those do not tell it all.
        """
        if edit.whole and (self._send_edited(edit.whole, 0) or self.sent):
            return
        for_notice = byte_size(notices_text([edit.notice]))
        fitted = [self._send_edited(piece, for_notice) for piece in edit.changed[:_MOST_TRIED]]
        if edit.drops or not 0 < sum(fitted) == len(edit.changed):
            self.tell(edit.notice)

    def take(self, found: Candidate, spare: int = 0) -> bool:
        sent = Sent(found.source, [*found.leads, found.stretch], pattern=found.pattern)
        fits = len(found.stretch.text) < self.free - spare and self.send(sent, spare)
        return fits or (not (self.sent or spare) and self.send(_shortened(sent, self.free)))

    @contextmanager
    def notes_share(self) -> Iterator[int]:
        """Yields the `spare` that keeps a block within the notes' share, and deducts what it spends."""
        free = self.free
        yield max(free - self.note_bytes, 1)
        self.note_bytes -= free - self.free

    def _pay(self, cost: int, heading: str, spare: int) -> bool:
        cost += 0 if heading in self._headings else byte_size(heading)
        if cost > self.free - spare:
            return False
        self.free -= cost
        self._headings.add(heading)
        return True

    def _send_edited(self, sent: Sent, spare: int) -> bool:
        """An edit to a note may use only the notes' share of the budget."""
        return self.send(sent, max(spare, self._teams_share * sent.source.learned))

    def _size(self, sent: Sent) -> int:
        return byte_size(bullet_for(sent, self.marks.get(sent.source.id)))


def pack(
    budget: int,
    notices: Sequence[Notice],
    edits: Sequence[Edit],
    candidates: Iterable[Candidate],
    marks: Mapping[str, Marks],
    asked: Collection[str],
    corrections: Mapping[str, Correction],
    unsent: Callable[[str], Entry | None],
) -> RecallPlan:
    """Changes go first, and those with no room wait for the next recall.

    What agents wrote or caused gets a share, and then what the team's text leaves, so that no agent can crowd
    that out. `asked` are the query's terms. `unsent` gives an entry by its id, unless the run has had it.
    """
    room = _Room(budget, marks)
    for notice in (notice for notice in notices if notice.change not in _CAUSED_BY_AGENTS):
        room.tell(notice)
    untold = []
    for notice in (notice for notice in notices if notice.change in _CAUSED_BY_AGENTS):
        with room.notes_share() as spare:
            untold += [] if room.tell(notice, spare) else [notice]
    for edit in edits:
        room.correct(edit)
    edited, later = {edit.notice.id for edit in edits}, []
    for found in (found for found in islice(candidates, _MOST_TRIED) if found.source.id not in edited):
        is_new = found.source.id not in room.sent
        if found.source.learned:
            with room.notes_share() as spare:
                later += [] if room.take(found, spare) else [found]
        elif room.free > _LEAST_ROOM:
            room.take(found)
        if is_new and found.source.id in room.sent and found.source.id in marks:
            later += _accompany(room, found.source, corrections, unsent)
    for notice in untold:
        room.tell(notice)
    for found in later:
        if room.take(found):
            others = [other.source for other in _other_sides(room, found.source, unsent) if room.take(other)]
            _propose(room, [found.source, *others], corrections)
    return RecallPlan(
        budget,
        room.notices,
        [sent if sent.is_edit else replace(sent, words=_matched(sent, asked)) for sent in room.sent.values()],
        {pk: marks[pk] for pk in room.sent if pk in marks},
        list(room.corrections.values()),
    )


def _accompany(
    room: _Room,
    source: Recallable,
    corrections: Mapping[str, Correction],
    unsent: Callable[[str], Entry | None],
) -> list[Candidate]:
    """Sends a marked text's proposed correction and conflicting texts. Returns those that did not fit."""
    room.note_bytes -= 0 if source.learned else room.marks[source.id].size
    later, others = [], _other_sides(room, source, unsent)
    for other in others:
        with room.notes_share() if source.learned or other.source.learned else nullcontext(0) as spare:
            later += [] if room.take(other, spare) else [other]
    _propose(room, [source, *(other.source for other in others)], corrections)
    return later


def _propose(room: _Room, sources: Iterable[Recallable], corrections: Mapping[str, Correction]) -> None:
    for source in sources:
        if source.id in corrections and source.id in room.sent and source.id not in room.corrections:
            with room.notes_share() as spare:
                room.propose(corrections[source.id], spare)


def _other_sides(room: _Room, source: Recallable, unsent: Callable[[str], Entry | None]) -> list[Candidate]:
    others = filter(None, map(unsent, room.marks.get(source.id, UNMARKED).conflicts_with))
    return [whole(other) for other in others if other.id not in room.sent]


def _outermost(stretches: Collection[Stretch]) -> list[Stretch]:
    """Sorts the stretches, and drops any that lies inside another, as one piece's lead may."""
    kept: list[Stretch] = []
    for stretch in sorted(stretches, key=lambda each: (each.span[0], -each.span[1])):
        if not kept or stretch.span[1] > kept[-1].span[1]:
            kept.append(stretch)
    return kept


def _shortened(sent: Sent, room: int) -> Sent:
    """Returns the start of the best match, for when it is larger than the whole budget."""
    (start, _), text = sent.stretches[-1]
    text = text.encode()[: room // 2].decode(errors="ignore").rsplit(" ", 1)[0]
    return replace(sent, stretches=[Stretch((start, start + len(text)), text)])


def _matched(sent: Sent, asked: Collection[str]) -> list[Span]:
    """Where the first few of the query's terms stand in the text, for the run's page to show."""
    spans, unfound, starts = list[Span](), set(asked), {term[:2] for term in asked}
    for word in _WORD.finditer(sent.text) if asked else ():
        text = word[0]
        # A plain word starts as its stem does, so most words need not be stemmed.
        if text[:2] not in starts and text.isascii() and text.islower() and text not in BASE_FORMS:
            continue
        if not unfound.isdisjoint(found := _terms_of(text)):
            unfound.difference_update(found)
            spans.append(word.span())
            if len(spans) == _WORDS_NAMED:
                break
    return spans


@lru_cache(maxsize=20_000)
def _terms_of(word: str) -> list[str]:
    return [] if word.lower() in STOP_WORDS else terms(searchable(with_parts(word)))
