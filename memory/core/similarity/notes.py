"""Compares the waiting notes with each other, and with the single rules inside long memories.

This runs when the queue is read, so it adds nothing to the time that `remember` takes.
"""

import re
from collections.abc import Hashable, Sequence

from memory.common.vocabulary import Reason
from memory.core.review.items import Item
from memory.core.search.meaning.index import vector_index
from memory.core.search.meaning.model import configured
from memory.core.similarity.index import LikenessIndex
from memory.core.similarity.lessons import Links, links_by_words, with_meaning
from memory.core.similarity.statements import read
from memory.core.similarity.wordings import plainly_differ
from memory.core.snapshot.authors import EVERY_AUTHOR
from memory.core.snapshot.current import Snapshot
from memory.core.snapshot.entry import Entry
from memory.core.snapshot.scopes import locked
from memory.models import Scope

# A rule ends at a blank line, before a list item, a heading or a table row, and after a heading or sentence.
_RULE_END = re.compile(r"\n\s*\n|\n[ \t]*(?:[-*+|]|\d+[.)]) |^(?:#.*|[-*+] )|(?<=[.!?])\s+(?=[A-Z])", re.M)
_MOST_CACHED_NOTES = 5_000


class RuleIndex:
    """Splits each memory that has several rules, so that a short note can match one of them."""

    def __init__(self) -> None:
        self._rules: dict[str, list[str]] = {}
        self._index = LikenessIndex()
        self._results: dict[Hashable, list[tuple[str, str, Reason]]] = {}

    def put(self, entry: Entry) -> None:
        rules = list(filter(None, map(str.strip, _RULE_END.split(entry.content))))
        self._rules[entry.id] = rules if len(rules) > 1 else []
        for rule in self._rules[entry.id]:
            self._index.add(f"{entry.id} {rule}", entry.title, rule)

    def remove(self, memory_id: str) -> None:
        for rule in self._rules.pop(memory_id, ()):
            self._index.remove(f"{memory_id} {rule}")

    def look_alikes(self, note: Entry) -> list[tuple[str, str, Reason]]:
        """The memory's id, the text and the reason of each rule that the note repeats or contradicts."""
        # Review asks about every note after each write. Compare again only if the note's candidates changed.
        key = (note.id, note.version, self._index.candidates(read(note.title, note.content)))
        if key not in self._results:
            if len(self._results) >= _MOST_CACHED_NOTES:
                self._results.clear()
            self._results[key] = self._compare(note)
        return self._results[key]

    def _compare(self, note: Entry) -> list[tuple[str, str, Reason]]:
        found = ((key.partition(" "), why) for key, why in self._index.look_alikes(note.title, note.content))
        # Among thousands of short rules, some share half of a note's words by chance.
        return [
            (pk, rule, why)
            for (pk, _, rule), why in found
            if why is Reason.DUPLICATE or plainly_differ(note.content, rule)
        ]


def rule_items(scopes: Sequence[Scope], snapshot: Snapshot) -> list[Item]:
    """An item for each rule that a note repeats or contradicts, unless the two are for different paths."""
    if not snapshot.notes:
        return []
    with locked(scopes, lambda _, index: index.memories.build(RuleIndex)) as indexes:
        rule_indexes = [index.memories.index(RuleIndex) for index in reversed(indexes)]
        return [
            Item(reason, memory, note, rule=rule)
            for note in snapshot.notes.values()
            for rules in rule_indexes
            for pk, rule, reason in rules.look_alikes(note)
            if (memory := snapshot.entry(pk))
            and (not (memory.paths and note.paths) or set(memory.paths) & set(note.paths))
        ]


def note_links(scopes: Sequence[Scope], snapshot: Snapshot) -> Links:
    """Which notes are alike by their words, and also by their meaning if there is a model."""
    by_words = snapshot.derive("links", lambda: links_by_words(list(snapshot.notes.values())))
    if not ((model := configured()) and (encoder := model.encoder)):
        return by_words
    with locked(scopes) as indexes:
        table = vector_index(scopes[-1], indexes[-1].notes[EVERY_AUTHOR], encoder).table
        return snapshot.derive(
            ("links", encoder.id, len(table.keys)),
            lambda: with_meaning(
                by_words, table.close_pairs(encoder.reworded_similarity), encoder.reworded_similarity
            ),
        )


def awaits_vectors(scope: Scope) -> bool:
    """Whether the model has texts left to read, after which notes may be grouped differently."""
    model = configured()
    if model is None or model.problem:
        return False
    embedded = (scope.embedded_model, scope.embedded_version)
    return not model.encoder or embedded != (model.encoder.id, scope.version)
