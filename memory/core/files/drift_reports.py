"""What `carryover check` reads, and what it reports. The server never sees the checkout."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from accounts.actor import Actor
from memory.common import knowledge_paths as paths
from memory.common import limits
from memory.common.checkout_names import NameKind
from memory.common.inputs import clean_choice, clean_line
from memory.common.refusals import Invalid, LimitReached
from memory.core import visibility
from memory.core.access import Need, require, require_project, with_inherited
from memory.core.changes import Change, in_chunks, writing
from memory.core.files.outdated import outdated
from memory.core.screening import refuse_secrets
from memory.core.snapshot.current import current_snapshot
from memory.core.snapshot.entry import Document, Entry
from memory.models import Action, KnowledgeFile, LostName, Memory, Scope

COMMIT_HASH = "^[0-9a-f]{40,64}$"
_NAMES = ("name", "written", "renamed_to", "rewritten")


@dataclass(frozen=True)
class Checkable:
    """A text to check. `memory` is None for a file. `still_true` are lost names that a reviewer accepted."""

    id: str
    text: str
    still_true: list[str]
    memory: Entry | None = None
    path: str | None = None
    paths: Sequence[str] = ()
    origin_file: str | None = None
    created_at: datetime | None = None


@dataclass(frozen=True)
class ReportResult:
    added: int
    withdrawn: int


def texts_to_check(actor: Actor, scope: Scope) -> list[Checkable]:
    require(actor, scope, Need.READ)
    require_project(scope, "drift")
    snapshot = current_snapshot(with_inherited(actor, scope))
    hidden = visibility.hidden_notes(actor, scope, snapshot)
    drifted = outdated(snapshot)
    waiting = {item.subject.id for item in drifted.items}
    still_true = {pk: [m.name for m in found] for pk, found in drifted.mentions.items() if pk not in waiting}
    subjects: list[Entry | Document] = [*snapshot.documents, *snapshot.memories, *snapshot.notes.values()]
    return [_checkable(each, still_true.get(each.id, [])) for each in subjects if each.id not in hidden]


def _checkable(subject: Entry | Document, still_true: list[str]) -> Checkable:
    if isinstance(subject, Document):
        path = paths.always_loaded_path(subject.kind)
        return Checkable(subject.id, subject.text, still_true, path=path)
    origin_file, created = subject.origin.file or None, datetime.fromtimestamp(subject.created, UTC)
    return Checkable(subject.id, subject.text, still_true, subject, None, subject.paths, origin_file, created)


def report(
    actor: Actor,
    scope: Scope,
    *,
    first_commit: str,
    repo: str,
    names: Sequence[Mapping[str, Any]],
    partial: bool = False,
) -> ReportResult:
    """Store a repository's lost names, and withdraw those that it no longer reports, unless `partial`."""
    require(actor, scope, Need.WRITE)
    if not re.fullmatch(COMMIT_HASH, first_commit):
        raise Invalid.about("firstCommit", "must be a commit's full hash, in lower case.")
    repo = clean_line(repo, "repo", limit=paths.NAME_CHARS)
    seen = {text.id: text for text in texts_to_check(actor, scope)}
    hidden = visibility.hidden_notes(actor, scope)
    rows = [_row(given, seen[given["text"]]) for given in names if given["text"] in seen]
    given_names = "\n".join(getattr(row, field) for row in rows for field in _NAMES)
    refuse_secrets(actor, {"repo": repo, "names": given_names})
    with writing(actor, Need.WRITE, scope) as change:
        stored = {_key(row): row for row in scope.lost_names.filter(first_commit=first_commit)}
        fresh = {_key(row): row for row in _still_stored(rows)}
        # Keep the stored name of the repository: decisions depend on it, and another clone may be named
        # differently.
        repo = next((row.repo for row in stored.values()), repo)
        added = [
            row for key, row in fresh.items() if key not in stored or _rename(stored[key]) != _rename(row)
        ]
        replaced = [stored[key] for key in map(_key, added) if key in stored]
        withdrawn = [
            row for key, row in stored.items() if not (partial or key in fresh or row.subject_id in hidden)
        ]
        _withdraw(change, [*replaced, *withdrawn])
        if scope.lost_names.count() + len(added) > limits.LOST_NAMES:
            raise LimitReached(
                f"A project keeps up to {limits.LOST_NAMES:,} reported names. Correct some memories first."
            )
        for row in added:
            row.scope, row.first_commit, row.repo = scope, first_commit, repo
            change.record(scope.pk, row, Action.REPORT)
        LostName.objects.bulk_create(added, batch_size=500)
    return ReportResult(len(added), len(withdrawn))


def _row(given: Mapping[str, Any], text: Checkable) -> LostName:
    names = {
        field: clean_line(given[field], field, limit=limits.PATH_CHARS, required=field in ("name", "written"))
        for field in _NAMES
    }
    about = {"memory_id" if text.memory else "file_id": text.id}
    kind = clean_choice(given["kind"], "kind", NameKind)
    return LostName(kind=kind, in_paths=given["in_paths"], **names, **about)


def _key(row: LostName) -> tuple[object, ...]:
    return row.subject_id, row.kind, row.name, row.written, row.in_paths


def _rename(row: LostName) -> tuple[str, str]:
    return row.renamed_to, row.rewritten


def _still_stored(rows: Sequence[LostName]) -> list[LostName]:
    """Drop the rows whose memory or file has been erased since it was read."""
    present = {
        str(pk)
        for ids in in_chunks(list({row.subject_id for row in rows}))
        for model in (Memory, KnowledgeFile)
        for pk in model.objects.filter(pk__in=ids).values_list("pk", flat=True)
    }
    return [row for row in rows if row.subject_id in present]


def _withdraw(change: Change, rows: Sequence[LostName]) -> None:
    for row in rows:
        change.record(row.scope_id, row, Action.DELETE)
    for ids in in_chunks([row.pk for row in rows]):
        LostName.objects.filter(pk__in=ids).delete()
