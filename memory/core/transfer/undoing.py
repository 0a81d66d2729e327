"""Taking back what only an export's import makes: findings, code maps and settings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from uuid import UUID

from pydantic.alias_generators import to_camel

from memory.core.access import Need, allows
from memory.core.changes import Change, in_chunks
from memory.core.memories.slots import slots_used
from memory.core.settings import apply_settings
from memory.models import Action, CodeMap, Event, Finding, Scope
from memory.rules import paths


@dataclass
class TakenBack:
    count: int = 0
    spared: list[str] = field(default_factory=list)
    # A map that stays keeps all of its pages.
    kept_paths: set[str] = field(default_factory=set)


def take_back(change: Change, events: Sequence[Event]) -> TakenBack:
    """Call it once the memories are undone, so that their slots are free again."""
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
            taken.kept_paths |= {paths.code_path(code_map.repo, page) for page in paths.CODE_PAGES}
    for scope_id in _ids(imported.values(), Scope):
        _reset_settings(change, change.scopes[scope_id], imported[scope_id], taken)
    return taken


def _ids(events: Iterable[Event], model: type[Finding | CodeMap | Scope]) -> list[UUID]:
    return [event.subject_id for event in events if event.subject == model._meta.model_name]


def _remove(change: Change, subject: Finding | CodeMap, event: Event, taken: TakenBack) -> None:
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
            taken.spared.append(f"the setting {to_camel(name)}")
    apply_settings(change, scope, earlier, Action.UNDO)
    taken.count += len(earlier)
