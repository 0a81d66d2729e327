"""Bringing an unpacked export into a scope: all of it, or nothing."""

import copy
from dataclasses import dataclass, field
from uuid import UUID

from pydantic.alias_generators import to_camel

from accounts.actor import Actor
from accounts.refusals import LimitReached, MemoryFull, Refusal
from memory.core.access import Need, allows, with_inherited
from memory.core.briefings.composing import budget_warnings
from memory.core.changes import Change, writing
from memory.core.findings.reports import undecided_findings
from memory.core.memories.pairs import compare_after_write
from memory.core.memories.slots import slots_used
from memory.core.review.flags import undecided_flags
from memory.core.settings import apply_settings
from memory.core.transfer import knowledge, memories
from memory.core.transfer.unpacking import Unpacked
from memory.models import Action, CodeMap, Finding, KnowledgeFile, Scope
from memory.rules import limits, paths

_BESIDES_MEMORIES = {"files": KnowledgeFile, "findings": Finding, "codeMaps": CodeMap}


@dataclass
class Restored:
    warnings: list[str]
    free_slots: int = 0
    # How many files, findings, codeMaps and settings it brings.
    also: dict[str, int] = field(default_factory=lambda: dict.fromkeys([*_BESIDES_MEMORIES, "settings"], 0))
    obstacle: Refusal | None = None
    batch: UUID | None = None


def rehearse(actor: Actor, scope: Scope, unpacked: Unpacked) -> Restored:
    """Tries the import and takes it back, so a preview says what the real one will do."""
    result, scope = Restored([*unpacked.warnings]), copy.copy(scope)
    try:
        with writing(actor, Need.WRITE, scope, dry_run=True) as change:
            _bring_in(change, scope, unpacked, result)
    except (MemoryFull, LimitReached) as refusal:
        result.obstacle = refusal
    return result


def restore(actor: Actor, scope: Scope, unpacked: Unpacked) -> Restored:
    result = Restored([*unpacked.warnings])
    with writing(actor, Need.WRITE, scope) as change:
        _bring_in(change, scope, unpacked, result)
    compare_after_write(with_inherited(actor, scope))
    result.batch = change.batch if change.events else None
    result.warnings += budget_warnings(actor, scope)
    return result


def _bring_in(change: Change, scope: Scope, unpacked: Unpacked, result: Restored) -> None:
    wanted = [row for row in unpacked.memories if not row.left_out]
    twins = memories.match(scope, wanted)
    new = [row for row in wanted if row.repeats is None]
    used, needed = slots_used(scope), sum(memories.takes_a_slot(row.memory) for row in new)
    _apply_settings(change, scope, unpacked, used + needed, result)
    result.free_slots = scope.max_memories - used
    if needed > result.free_slots:
        raise MemoryFull(
            f"This import needs {needed:,} slots, and {result.free_slots:,} are free. "
            "Leave some rows out, archive some memories, or ask an admin to raise the limit."
        )
    twins.supersede_notes(change)
    result.warnings += memories.fit_notes(scope, [row.memory for row in new])
    memories.store(change, new)
    repos = knowledge.store_maps(change, scope, unpacked.code_maps)
    their_pages = {paths.code_path(repo, page) for repo in repos for page in paths.CODE_PAGES}
    files = [row for row in unpacked.files if row.file.path not in their_pages]
    for name in [*(f"The code map {repo}" for repo in repos), *knowledge.store_files(change, scope, files)]:
        result.warnings.append(f"{name} differs from the export's, and stays as it is here.")
    knowledge.store_findings(change, scope, unpacked.findings)
    _keep_key_within_limits(change.actor, scope)
    brought = set(change.touched(Action.IMPORT))
    for name, model in _BESIDES_MEMORIES.items():
        result.also[name] = sum(isinstance(subject, model) for subject in brought)


def _apply_settings(change: Change, scope: Scope, unpacked: Unpacked, slots: int, result: Restored) -> None:
    changed = {name: value for name, value in unpacked.settings.items() if getattr(scope, name) != value}
    if not changed:
        return
    if unpacked.kind != scope.kind:
        result.warnings.append("The export's settings are not applied: they are an organization's.")
        return
    if not allows(change.actor, scope, Need.CONFIGURE):
        why = Need.CONFIGURE.right_in(scope).value
        result.warnings.append(f"The export's settings are not applied. {why}")
        return
    if changed.get("max_memories", slots) < min(slots, scope.max_memories):
        del changed["max_memories"]
        result.warnings.append(f"The limit stays at {scope.max_memories:,} slots: the export's is too low.")
    for name, value in changed.items():
        step = f"from {getattr(scope, name)} to {value}".lower()
        result.warnings.append(f"The export changes {to_camel(name)} {step}.")
    apply_settings(change, scope, changed, Action.IMPORT)
    result.also["settings"] = len(changed)


def _keep_key_within_limits(actor: Actor, scope: Scope) -> None:
    counts = {"findings": undecided_findings(actor, scope), "flags": undecided_flags(actor, scope)}
    for what, count in counts.items():
        if count > limits.UNDECIDED_PER_KEY:
            raise LimitReached(
                f"With this import the key would have {count:,} undecided {what}; the limit is "
                f"{limits.UNDECIDED_PER_KEY}. A person can import it in the dashboard."
            )
