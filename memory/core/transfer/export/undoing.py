"""Undoes the parts of an import that `core/undo.py` does not: findings, code maps, settings and flags."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from uuid import UUID

from django.db.models import F, Model

from accounts.models import Project
from memory.common import knowledge_paths
from memory.common.vocabulary import ArchiveReason
from memory.core.access import Need, allows
from memory.core.changes import Change, in_chunks
from memory.core.memories import records
from memory.core.memories.slots import slots_used
from memory.core.settings import LABELS, apply_settings
from memory.core.transfer.export.details import clear_details, disallow_values
from memory.models import Action, CodeMap, Decision, Event, Finding, Flag, Scope


@dataclass
class TakenBack:
    count: int = 0
    # The names of what Undo left in place, because it has changed since the import.
    spared: list[str] = field(default_factory=list)
    # The pages of code maps that have changed since the import. Undo must not remove these files.
    kept_paths: set[str] = field(default_factory=set)


def take_back(change: Change, events: Sequence[Event]) -> TakenBack:
    """Call this after undoing the batch's memories, since the limit is lowered only if the rest fit in it."""
    taken = TakenBack()
    imported = {event.subject_id: event for event in events if event.action == Action.IMPORT}
    for ids in in_chunks(_ids(imported.values(), Finding)):
        for finding in Finding.objects.filter(pk__in=ids):
            if imported[finding.pk].after == {"status": finding.status}:
                _remove(change, finding, imported[finding.pk], taken)
            else:
                taken.spared.append(finding.title)
    for code_map in CodeMap.objects.filter(pk__in=_ids(imported.values(), CodeMap)).defer("data", "vanished"):
        if imported[code_map.pk].after == {"version": code_map.version}:
            _remove(change, code_map, imported[code_map.pk], taken)
        else:
            taken.spared.append(f"the code map {code_map.repo}")
            taken.kept_paths |= {
                knowledge_paths.code_path(code_map.repo, page) for page in knowledge_paths.CODE_PAGES
            }
    # Restoring pruned memories can raise the limit too, and its Undo also lowers it here.
    restoring = any(event.action == Action.RESTORE for event in events)
    for event in events:
        if event.subject == Scope._meta.model_name and (restoring or event.action == Action.IMPORT):
            _reset_settings(change, change.scopes[event.subject_id], event, taken)
    for project_id in _ids(imported.values(), Project):
        taken.count += clear_details(change, imported[project_id], taken.spared)
    for ids in in_chunks(_ids(imported.values(), Flag)):
        # Only flags on the organization's memories are removed. The rest are trashed with their memories.
        for flag in Flag.objects.filter(pk__in=ids, scope__in=change.scopes).exclude(
            memory__scope=F("scope")
        ):
            if not flag.decision or flag.decision.created_at < imported[flag.pk].created_at:
                Decision.objects.filter(flags=flag).delete()
                _remove(change, flag, imported[flag.pk], taken)
    for event in events:
        # An import flags each edited memory whose section is gone.
        if (event.after or {}).get("section_gone"):
            for flag in Flag.objects.filter(pk=event.subject_id, scope__in=change.scopes, decision=None):
                _remove(change, flag, event, taken)
    _unblock_texts(change, imported)
    if imported:
        disallow_values(change, next(iter(imported.values())), taken.spared)
    return taken


def _unblock_texts(change: Change, imported: Mapping[UUID, Event]) -> None:
    """Lets agents learn again the texts that this import added as "archived by a person".

    That archive reason blocks a text even while its memory is in the trash, so it is replaced.
    """
    came_archived = {
        pk
        for pk, event in imported.items()
        if not event.before and (event.after or {}).get("archive_reason") == ArchiveReason.PERSON
    }
    trashed = [memory for memory in change.touched(Action.UNDO) if memory.pk in came_archived]
    records.update(change, trashed, Action.UNDO, archive_reason=ArchiveReason.SUPERSEDED)


def _ids(events: Iterable[Event], model: type[Model]) -> list[UUID]:
    return [event.subject_id for event in events if event.subject == model._meta.model_name]


def _remove(change: Change, subject: Finding | CodeMap | Flag, event: Event, taken: TakenBack) -> None:
    change.record(subject.scope_id, subject, Action.UNDO, before=event.after)
    type(subject).objects.filter(pk=subject.pk).delete()
    taken.count += 1


def _reset_settings(change: Change, scope: Scope, event: Event, taken: TakenBack) -> None:
    earlier = {}
    for name, value in (event.before or {}).items():
        if getattr(scope, name) == value:
            continue
        untouched = getattr(scope, name) == (event.after or {})[name]
        fits = name != "max_memories" or value >= slots_used(scope)
        if untouched and fits and allows(change.actor, scope, Need.CONFIGURE):
            earlier[name] = value
        else:
            taken.spared.append(f"the setting “{LABELS[name]}”")
    apply_settings(change, scope, earlier, Action.UNDO)
    taken.count += len(earlier)
