"""Erasing memories and files for good, with the copies of their text that an admin has chosen.

It cannot be undone, and cannot reach exports, backups or synced files.
"""

from collections.abc import Callable, Sequence

from accounts.actor import Actor
from memory.common.refusals import NotFound
from memory.core import deleted
from memory.core.access import Need, visible_scopes
from memory.core.changes import Change, writing
from memory.core.files import file_records
from memory.core.memories import flags, records
from memory.core.memories.copies import Copies, Wording, text_of_file
from memory.core.memories.locking import writing_memories
from memory.models import Action, Finding, Flag, Memory, Scope


def erase(actor: Actor, memories: Sequence[Memory], copies: Copies | None = None) -> None:
    """With all their versions. `copies` are some of `copies_of`."""
    copies = copies or Copies()
    with writing_memories(actor, Need.ADMINISTER, memories, *_homes(copies)) as (change, memories):
        wordings = [Wording(memory) for memory in memories]
        _forget_deleted_findings(actor, lambda finding: any(said.is_in(finding) for said in wordings))
        _erase_copies(change, copies)
        records.destroy(change, memories, Action.ERASE)


def erase_file(actor: Actor, scope: Scope, path: str, copies: Copies | None = None) -> None:
    """With its versions and drafts, in the trash or not. `copies` are some of `copies_of_file`."""
    copies = copies or Copies()
    with writing(actor, Need.ADMINISTER, scope, *_homes(copies)) as change:
        text = text_of_file(scope, path)
        if not (files := list(scope.files.filter(path=path).defer("content", "base"))):
            raise NotFound(f"This {scope.kind} has no {path}.")
        _forget_deleted_findings(actor, lambda finding: bool(text.find(finding.rule)))
        _erase_copies(change, copies)
        file_records.destroy(change, files, Action.ERASE)


def _homes(copies: Copies) -> set[Scope]:
    return {row.scope for row in copies.erasable}


def _forget_deleted_findings(actor: Actor, holds_the_text: Callable[[Finding], bool]) -> None:
    """Nobody can see these to erase them, and Undo would bring them back."""
    gone = deleted.findings_in(visible_scopes(actor))
    deleted.forget([finding for finding in gone if holds_the_text(finding)])


def _erase_copies(change: Change, copies: Copies) -> None:
    """They are read again, under the lock."""
    here = {"scope__in": list(change.scopes)}
    for flag in Flag.objects.filter(pk__in=[flag.pk for flag in copies.flags], **here):
        change.record(flag.scope_id, flag, Action.ERASE, before=flags.state(flag))
        flag.delete()
    for finding in Finding.objects.filter(pk__in=[finding.pk for finding in copies.findings]):
        change.record(finding.scope_id, finding, Action.ERASE, before={"status": finding.status})
        finding.delete()
    memories = Memory.objects.filter(pk__in=[copy.pk for copy in copies.memories], **here)
    records.destroy(change, list(memories), Action.ERASE)
