"""An item of the queue, and the actions that each kind takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

from memory.common.checkout_names import with_paths_replaced
from memory.common.text import digest
from memory.common.vocabulary import Reason
from memory.core.files.drift import Mention
from memory.core.snapshot.entry import Document, Entry, File


class Verdict(StrEnum):
    # The buttons "Still true", "Keep both" and "Approve each" send this too.
    KEEP = "keep"
    # For a draft of a file, this reverts it.
    ARCHIVE = "archive"
    # For a learned note, this approves it too.
    EDIT = "edit"
    ACCEPT = "accept"
    APPROVE = "approve"
    KEEP_FIRST = "keep_first"
    KEEP_SECOND = "keep_second"
    MERGE = "merge"
    # These verdicts apply to a pair of a memory and a note.
    USE_NOTE = "use_note"
    REJECT_NOTE = "reject_note"
    # These verdicts apply to a pair of two notes.
    APPROVE_FIRST = "approve_first"
    APPROVE_SECOND = "approve_second"


_VERDICTS = {
    Reason.FLAGGED: (Verdict.ACCEPT, Verdict.EDIT, Verdict.ARCHIVE, Verdict.KEEP),
    Reason.CONFLICT: (Verdict.KEEP_FIRST, Verdict.KEEP_SECOND, Verdict.MERGE, Verdict.KEEP),
    Reason.DRIFT: (Verdict.EDIT, Verdict.ARCHIVE, Verdict.KEEP),
    Reason.DUPLICATE: (Verdict.MERGE, Verdict.KEEP_FIRST, Verdict.KEEP_SECOND, Verdict.KEEP),
    Reason.LEARNED: (Verdict.APPROVE, Verdict.EDIT, Verdict.ARCHIVE),
    Reason.STALE: (Verdict.KEEP, Verdict.EDIT, Verdict.ARCHIVE),
}
# The verdicts for a pair, by how many of the two are notes. Keeping both approves the notes.
_WITH_NOTES = {
    1: (Verdict.REJECT_NOTE, Verdict.USE_NOTE, Verdict.KEEP),
    2: (Verdict.APPROVE_FIRST, Verdict.APPROVE_SECOND, Verdict.KEEP),
}


@dataclass(frozen=True)
class Item:
    """Something that awaits a decision. `subject` is a memory, a note, an always-loaded file or a draft.

    A pair of duplicates or of conflicting texts also has `related`. `pairs.pair_of` says which side is which.
    """

    reason: Reason
    subject: Entry | Document | File
    related: Entry | None = None
    flag_ids: Sequence[str] = ()
    mentions: Sequence[Mention] = ()
    # If the note resembles only one of the memory's rules, the text of that rule.
    rule: str = ""
    # Groups of notes that teach the same lesson. Each group starts with one of this item's own notes.
    groups: Sequence[Sequence[Entry]] = ()

    @property
    def entries(self) -> list[Entry]:
        """Its memories and notes, without the `repeats`. An item about a file has none."""
        if not isinstance(self.subject, Entry):
            return []
        return [self.subject, self.related] if self.related else [self.subject]

    @property
    def notes(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.learned]

    @property
    def repeats(self) -> list[Entry]:
        """The other notes in its groups. A decision about the first note of a group applies to them too."""
        return [note for group in self.groups for note in group[1:]]

    @property
    def is_group(self) -> bool:
        """Whether it is one lesson in several wordings, and not a pair."""
        return bool(self.groups) and not self.related

    @property
    def people(self) -> int:
        """How many people's agents learned its note, in any wording. Of two notes, the higher count."""
        lessons = [*self.groups, *([note] for note in self.notes)]
        return max((len({a for note in lesson for a in note.authors}) for lesson in lessons), default=0)

    @property
    def draft(self) -> File | None:
        return self.subject if isinstance(self.subject, File) else None

    @property
    def pairs_a_note(self) -> bool:
        return self.related is not None and self.related.learned

    def approved_by(self, verdict: Verdict) -> list[Entry]:
        """The notes that this verdict turns into memories."""
        match verdict:
            case Verdict.APPROVE_FIRST:
                return self.notes[:1]
            case Verdict.APPROVE_SECOND:
                return self.notes[1:]
            case Verdict.KEEP if self.is_group:
                return self.notes + self.repeats
            case Verdict.KEEP if self.related:
                return self.notes
        return self.notes if verdict in (Verdict.APPROVE, Verdict.ACCEPT, Verdict.EDIT) else []

    @property
    def verdicts(self) -> Sequence[Verdict]:
        if self.rule:
            # The note cannot take the place of the memory, which has other rules too.
            return (Verdict.REJECT_NOTE, Verdict.KEEP)
        if self.is_group:
            return (*_VERDICTS[self.reason], Verdict.KEEP)
        if self.pairs_a_note:
            return _WITH_NOTES[len(self.notes)]
        if self.draft:
            return (Verdict.APPROVE, Verdict.ARCHIVE)
        if self.renamed:
            return (Verdict.ACCEPT, *_VERDICTS[self.reason])
        # A file is edited in its own editor.
        return _VERDICTS[self.reason] if self.entries else [Verdict.KEEP]

    @property
    def vanished(self) -> list[Mention]:
        """The lost names, each only once even if the text spells it in several ways."""
        return list({(gone.repo, gone.kind, gone.name): gone for gone in self.mentions}.values())

    @cached_property
    def renamed(self) -> dict[str, Any]:
        """Return the memory's fields with git's renames applied, or nothing if there are no renames."""
        renames = [gone for gone in self.mentions if gone.rewritten]
        if not (renames and isinstance(self.subject, Entry)):
            return {}
        in_text = {gone.written: gone.rewritten for gone in renames if not gone.in_paths}
        in_paths = {gone.written: gone.rewritten for gone in renames if gone.in_paths}
        return {
            "title": with_paths_replaced(self.subject.title, in_text),
            "content": with_paths_replaced(self.subject.content, in_text),
            "paths": [in_paths.get(pattern, pattern) for pattern in self.subject.paths],
        }

    @cached_property
    def key(self) -> str:
        """An id for the item, which changes whenever its texts or its evidence do."""
        texts = sorted((e.id, e.title, e.content, *e.paths, *e.commands) for e in self.entries + self.repeats)
        file = [self.subject.id, self.subject.text] if isinstance(self.subject, Document) else []
        if self.draft:
            file = [self.draft.id, str(self.draft.version)]
        gone = sorted((m.repo, m.name, m.version) for m in self.vanished)
        return digest(ascii((self.reason.value, texts, file, list(self.flag_ids), gone)))[:32]
