"""Bringing an unpacked export into a scope: all of it, or nothing."""

import copy

from pydantic.alias_generators import to_camel

from accounts.actor import Actor
from memory.common import knowledge_paths
from memory.common.refusals import LimitReached, MemoryFull
from memory.common.vocabulary import Source, Status
from memory.core.access import Need, allows
from memory.core.changes import Change, writing
from memory.core.memories.rejected import reject, rejected_keys
from memory.core.memories.slots import slots_used
from memory.core.settings import apply_settings
from memory.core.transfer import details, knowledge, memories, reviews
from memory.core.transfer.rows import Import
from memory.core.transfer.unpacking import Additions, Unpacked
from memory.models import Action, CodeMap, Decision, Finding, Flag, KnowledgeFile, Scope

_BESIDES_MEMORIES = {"files": KnowledgeFile, "findings": Finding, "codeMaps": CodeMap}


def restore(
    actor: Actor, scope: Scope, unpacked: Unpacked, *, dry_run: bool = False, raise_limit: bool = False
) -> Import:
    """A dry run tries the import and takes it back, so a preview says what the real one will do."""
    also = dict.fromkeys([*_BESIDES_MEMORIES, "settings"], 0)
    result = Import(unpacked.rows, unpacked.warnings, also=also)
    scope = copy.copy(scope) if dry_run else scope
    try:
        with writing(actor, Need.WRITE, scope, dry_run=dry_run) as change:
            also |= _bring_in(change, scope, unpacked, result, raise_limit)
    except (MemoryFull, LimitReached) as refusal:
        if not dry_run:
            raise
        result.obstacle = refusal
    if not dry_run:
        result.finish(change, scope)
    return result


def _bring_in(
    change: Change, scope: Scope, unpacked: Unpacked, result: Import, raise_limit: bool
) -> dict[str, int]:
    twins = memories.match(scope, result)
    settings = _apply_settings(change, scope, unpacked, result)
    result.require_slots(change, scope, raise_limit=raise_limit)
    twins.supersede_notes(change)
    if notes := sum(m.source == Source.LEARNED and m.status == Status.ACTIVE for m in result.created):
        result.warnings.append(f"Notes that wait in Review, and reach no agent until approved: {notes:,}.")
    memories.store(change, [row for row in result.rows if row.is_new_memory])
    repos = knowledge.store_maps(change, scope, unpacked.code_maps)
    their_pages = {
        knowledge_paths.code_path(repo, page) for repo in repos for page in knowledge_paths.CODE_PAGES
    }
    files = [row for row in unpacked.files if row.file.path not in their_pages]
    for name in [*(f"The code map {repo}" for repo in repos), *knowledge.store_files(change, scope, files)]:
        result.warnings.append(
            f"{name} differs from the export's, and stays as it is here. "
            "To take the export's, delete it here and import again."
        )
    knowledge.store_findings(change, scope, unpacked.findings)
    added = _bring_additions(change, scope, unpacked.additions, result)
    brought = set(change.touched(Action.IMPORT))
    counts = {
        name: sum(isinstance(row, model) for row in brought) for name, model in _BESIDES_MEMORIES.items()
    }
    return counts | {"settings": settings} | added


def _bring_additions(change: Change, scope: Scope, additions: Additions, result: Import) -> dict[str, int]:
    missed = reviews.store_kept(change, scope, additions.kept)
    missed += reviews.store_inherited_flags(change, scope, additions.inherited_flags)
    if missed:
        result.warnings.append(
            f"Review decisions and flags that are left out: {missed:,}. What they are about is missing or "
            "differs here, or only a reviewer may decide it. The organization's export goes in first."
        )
    reject(change, scope, set(additions.rejected) - rejected_keys([scope]), Action.IMPORT)
    filled = details.fill_details(change, scope, additions.details, result.warnings)
    brought = change.touched(Action.IMPORT)
    if brought:
        details.allow_values(change, additions.not_secrets)
    decisions = sum(
        isinstance(row, Decision) or bool(isinstance(row, Flag) and row.decision) for row in brought
    )
    decisions += sum(bool(row.is_new_memory and row.confirmed_at) for row in result.rows)
    return {"decisions": decisions, "details": filled}


def _apply_settings(change: Change, scope: Scope, unpacked: Unpacked, result: Import) -> int:
    changed = {name: value for name, value in unpacked.settings.items() if getattr(scope, name) != value}
    if not changed:
        return 0
    if unpacked.kind != scope.kind:
        result.warnings.append("The export's settings are not applied: they are an organization's.")
        return 0
    if not allows(change.actor, scope, Need.CONFIGURE):
        why = Need.CONFIGURE.right_in(scope).value
        result.warnings.append(f"The export's settings are not applied. {why}")
        return 0
    slots = slots_used(scope) + result.needed_slots
    if changed.get("max_memories", slots) < min(slots, scope.max_memories):
        del changed["max_memories"]
        result.warnings.append(f"The limit stays at {scope.max_memories:,} slots: the export's is too low.")
    for name, value in changed.items():
        step = f"from {getattr(scope, name)} to {value}".lower()
        result.warnings.append(f"The export changes {to_camel(name)} {step}.")
    apply_settings(change, scope, changed, Action.IMPORT)
    return len(changed)
