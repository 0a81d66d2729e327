"""Keeps a repository's tracked memories in step with its files in git.

A memory is tracked if `import --checkout` made it and git still owns it. This module also refuses imports
that would do damage: from the wrong branch, from an old commit, or with most sections missing.
"""

import re
from dataclasses import dataclass

from memory.common.origins import Origin, is_same_repository
from memory.common.refusals import Invalid
from memory.common.vocabulary import ArchiveReason, Status
from memory.core.changes import Change
from memory.core.memories import records, slots
from memory.core.memories.tracked import mirror_of
from memory.core.transfer.importing.matching import Matching, StoredMemory
from memory.core.transfer.importing.reimporting import listed, reactivate
from memory.core.transfer.rows import Import
from memory.models import Action, Flag, Mirror, Scope

# Without `--prune`, an import may archive this many memories, or a third of the repository's if that is more.
_ALWAYS_REMOVABLE = 5


@dataclass(frozen=True)
class Position:
    """Where a checkout is in its repository. Each part is empty if the caller does not know it."""

    # "HEAD" stands for a detached checkout that belongs to no branch.
    branch: str = ""
    default_branch: str = ""
    # The checkout's commit, followed by its ancestors. Each has 12 hex digits, and spaces separate them.
    history: str = ""
    # The time of the checkout's commit, in seconds since 1970.
    committed_at: int = 0

    def __post_init__(self) -> None:
        if not all(re.fullmatch(r"[^\x00-\x20]{0,500}", name) for name in (self.branch, self.default_branch)):
            raise Invalid.about("branch", "must be the name of a git branch, such as main.")
        if not re.fullmatch("([0-9a-f]{12} ?)*", self.history):
            raise Invalid.about("history", "must be commits of 12 hex digits each, separated by spaces.")


class Mirroring:
    """The steps that an import adds for tracked memories. Create it before any memory is changed."""

    def __init__(
        self, change: Change, scope: Scope, matching: Matching, repository: str, position: Position
    ) -> None:
        self._change, self._scope, self._matching = change, scope, matching
        self._repository, self._position = repository, position
        self._mirror = mirror_of(scope.pk, repository)
        self._default_branch = position.default_branch or self._mirror.branch
        tracked = [old for old in matching.stored if old.origin.is_tracked]
        self._tracked = [old for old in tracked if old.origin.may_be_from(repository)]
        # If the import names its repository and a memory does not, or the reverse, they may be unrelated.
        # They count as related if the scope has only one repository, and a section matched a tracked memory.
        is_related = len({old.origin.repository.partition("@")[0] for old in tracked} - {""}) <= 1 and any(
            old.origin.is_tracked for old in [*matching.pairs.values(), *matching.skipped]
        )
        if not is_related:
            self._tracked = [old for old in self._tracked if bool(old.origin.repository) == bool(repository)]
        self._active = {old for old in self._tracked if old.memory.status == Status.ACTIVE}
        self._gone: list[StoredMemory] = []

    def update_shared(self, result: Import) -> None:
        """Records which repositories have each section, since equal sections in several are one memory.

        If the repository that owns such a memory drops the section, the next repository becomes its owner.
        """
        keys = {row.memory.repeat_key for row in result.rows}
        keys |= {old.memory.repeat_key for old in self._matching.skipped}
        for old in self._matching.stored:
            # The memory's own key counts too, since `export --checkout` may have written its edit here.
            origin, is_here = old.origin, bool({*old.origin.section_keys, old.memory.repeat_key} & keys)
            if not origin.is_tracked:
                continue
            others = [r for r in origin.also_in.split() if not is_same_repository(r, self._repository)]
            if not origin.may_be_from(self._repository):
                origin = origin._replace(also_in=" ".join(sorted(others + [self._repository] * is_here)))
            elif others and not is_here:
                origin = origin._replace(repository=others[0], also_in=" ".join(others[1:]), file_hash="")
                self._matching.forget(old)
                self._tracked = [other for other in self._tracked if other is not old]
                self._active.discard(old)
            if origin != old.origin:
                old.origin = origin
                records.set_origin(self._change, old.memory, origin, Action.IMPORT)
                result.changes_owners = True

    def archive_removed(self, result: Import) -> None:
        """Archives the memories whose section is gone. One that a person edited goes to Review instead."""
        self._gone = [old for old in self._matching.unpaired if old in self._active]
        edited = [old for old in self._gone if old.is_edited]
        result.archived = [old.memory for old in self._gone if not old.is_edited]
        # Git no longer owns them, so a memory that a person restores or keeps is left alone from now on.
        self._stop_tracking(self._gone)
        records.archive(self._change, result.archived, ArchiveReason.REMOVED)
        for old in edited:
            self._flag(old)
        if edited:
            names = listed([old.memory for old in edited])
            result.warnings.append(
                f"No longer in their files, but edited here, so they go to Review: {names}."
            )

    def _flag(self, old: StoredMemory) -> None:
        flag = Flag.objects.create(
            scope=self._scope,
            memory=old.memory,
            memory_version=old.memory.version,
            reason=f"Its section has been removed from {old.origin.file}, but it was edited here.",
            author=self._change.actor.name,
            user_id=self._change.actor.person_id,
            key=self._change.actor.key,
        )
        about = {"memory": str(old.memory.pk), "section_gone": True}
        self._change.record(self._scope.pk, flag, Action.FLAG, after=about)

    def _stop_tracking(self, stored: list[StoredMemory]) -> None:
        for old in stored:
            origin = Origin(**old.memory.origin or {})._replace(moved=True)
            records.set_origin(self._change, old.memory, origin, Action.IMPORT)

    def move(self, result: Import) -> None:
        """Stops tracking all of the repository's memories, including those that this import adds."""
        self._stop_tracking(self._tracked)
        result.moved = len(self._active) + len(result.created)
        result.changes_owners |= bool(result.moved)

    def match_deleted_and_removed(self, result: Import) -> None:
        """Skips rows whose memory a person deleted, and restores memories whose section is back in git."""
        mirrors = Mirror.objects.filter(scope=self._scope)
        own = [each for each in mirrors if is_same_repository(each.repository, self._repository)]
        deleted = {key for mirror in own for key in mirror.deleted}
        removed = {
            memory.repeat_key: memory
            for memory in self._scope.memories.filter(
                status=Status.ARCHIVED, archive_reason=ArchiveReason.REMOVED, expires_at=None
            )
            if Origin(**memory.origin or {}).may_be_from(self._repository)
        }
        rows = [row for row in result.rows if row.is_new_memory and not row.is_archived]
        duplicates = slots.Repeats(self._scope, [row.memory for row in rows])
        for row in rows:
            if duplicates.repeated_by(row.memory):
                continue
            if deleted & {row.memory.repeat_key, row.memory.content_key}:
                row.was_deleted = True
            elif memory := removed.pop(row.memory.repeat_key, None):
                reactivate(self._change, row, memory)
        if left_out := sum(row.was_deleted for row in rows):
            result.warnings.append(
                f"Sections that stay out, since their memories were deleted here: {left_out:,}. "
                "To bring them back, import their files by name."
            )

    def refuse_mass_removal(self) -> None:
        if len(self._gone) > max(_ALWAYS_REMOVABLE, len(self._active) / 3):
            raise Invalid(
                f"{len(self._gone):,} of this repository's {len(self._active):,} memories are no longer in "
                "its files. Run `carryover import --checkout` with --prune to archive them, or with --move "
                "to keep them in Carryover."
            )

    def refuse_other_branch(self, result: Import) -> None:
        """Refuses an import that changes the repository's rules from an unmerged or outdated checkout."""
        events = self._change.events
        # An event that has an origin only records where a memory came from, and changes no rule.
        changed = {event.subject_id for event in events if "origin" not in (event.before or {})}
        has_new_text = any(row.origin.checkout for row in result.rows if row.is_new_memory or row.is_update)
        is_changed = self._gone or changed & {old.memory.pk for old in self._tracked}
        if not (has_new_text or is_changed or result.changes_owners):
            return
        branch, default = self._position.branch, self._default_branch
        if not self._is_on_default_branch():
            where = "no branch" if branch == "HEAD" else branch
            cause = f"is on {where}, not on the default branch, {default}. Import after the merge"
        elif self._is_behind():
            cause = f"is behind the last import, which was of commit {self._mirror.commit}. Pull first"
        else:
            return
        raise Invalid(f"This would change everyone's rules, but the checkout {cause}, or give --any-branch.")

    def _is_on_default_branch(self) -> bool:
        return self._position.branch in ("", self._default_branch or self._position.branch)

    def _is_behind(self) -> bool:
        history, last = self._position.history.split(), self._mirror
        if not history or not last.commit or last.commit in history:
            return False
        # If the history stops short of the first commit, as in a shallow clone, compare dates instead.
        is_complete = self._repository.partition("@")[2] in history
        return is_complete or self._position.committed_at < last.committed_at

    def record_position(self, *, any_branch: bool) -> None:
        """Remembers the default branch, and the newest commit that was imported from it."""
        position, mirror = self._position, self._mirror
        if not position.branch or not self._is_on_default_branch() or (self._is_behind() and not any_branch):
            return
        mirror.branch = "" if position.branch == "HEAD" else position.branch
        mirror.commit, mirror.committed_at = position.history[:12], position.committed_at
        if "@" in self._repository:
            mirror.repository = self._repository
        mirror.save()
