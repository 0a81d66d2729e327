"""Storing an export's files, code maps and findings. What a scope already has is never overwritten."""

from collections import Counter
from collections.abc import Sequence
from itertools import count

from memory.common import knowledge_paths, limits
from memory.common.refusals import LimitReached
from memory.common.text import byte_size
from memory.core.changes import Change
from memory.core.files import file_records
from memory.core.files.diffs import merge
from memory.core.transfer.unpacking import IMPORTED_AUTHOR, ArrivingFile
from memory.models import Action, CodeMap, FileRevision, Finding, KnowledgeFile, Scope


def store_maps(change: Change, scope: Scope, code_maps: Sequence[CodeMap]) -> list[str]:
    """Returns the names of the maps that the scope has in another version."""
    differing = []
    for code_map in code_maps:
        if present := scope.code_maps.filter(repo=code_map.repo).first():
            differing += [code_map.repo] if present.data != code_map.data else []
            continue
        if scope.code_maps.count() >= limits.CODE_MAPS:
            raise LimitReached(f"With this import the project would pass its {limits.CODE_MAPS} code maps.")
        code_map.save(force_insert=True)
        change.record(scope.pk, code_map, Action.IMPORT, after={"version": code_map.version})
    return differing


def store_files(change: Change, scope: Scope, rows: Sequence[ArrivingFile]) -> list[str]:
    """Returns the paths at which the scope has another text."""
    differing = []
    drafts = [row for row in rows if row.file.author]
    rows = [row for row in rows if not row.file.author]
    live = scope.files.filter(trashed_at=None, author="").values_list("path", flat=True)
    counts = Counter(map(knowledge_paths.kind_of, {*live, *(row.file.path for row in rows)}))
    for kind, allowance in knowledge_paths.ALLOWANCES.items():
        if counts[kind] > allowance.files:
            raise LimitReached(
                f"With this import the project would have {counts[kind]:,} files under {kind}; "
                f"the limit is {allowance.files:,}."
            )
    for row in rows:
        file, present = row.file, file_records.row_for(scope, row.file.path)
        if not present.version:
            _insert(change, row)
            file_records.update_drafts(change, file)
        elif present.trashed_at or (file.content and not present.content):
            _refill(change, present, file)
        elif present.content != file.content:
            differing.append(file.path)
    for row in drafts:
        _store_draft(change, scope, row)
    return differing


def _insert(change: Change, row: ArrivingFile) -> None:
    row.file.save(force_insert=True)
    FileRevision.objects.bulk_create(row.revisions, batch_size=20)
    change.record(row.file.scope_id, row.file, Action.IMPORT, after=file_records.state(row.file))


def _store_draft(change: Change, scope: Scope, row: ArrivingFile) -> None:
    """It becomes a draft of the team's file as that is here, unless its changes are here already."""
    draft = row.file
    team_text = file_records.live_text(file_records.row_for(scope, draft.path))
    text = merge(draft.base, team_text, draft.content)
    waiting = dict(
        file_records.waiting_drafts(scope).filter(path=draft.path).values_list("author", "content")
    )
    if text in (team_text, *waiting.values()):
        return
    if text != draft.content:
        draft.content, draft.size, draft.entry_starts = text, byte_size(text), []
    authors = (f"{IMPORTED_AUTHOR}:{number}" for number in count(1))
    draft.base, draft.author = team_text, next(author for author in authors if author not in waiting)
    _insert(change, row)


def _refill(change: Change, present: KnowledgeFile, file: KnowledgeFile) -> None:
    """A file that is empty or in the trash keeps its own history, and takes the export's text."""
    present.upload_name = file.upload_name
    present.save(update_fields=["upload_name"])
    if present.content != file.content:
        file_records.store(change, present, file.content, Action.IMPORT, file.entry_starts)
    file_records.update(change, present, Action.IMPORT, trashed_at=None, rules_source=file.rules_source)


def store_findings(change: Change, scope: Scope, findings: Sequence[Finding]) -> None:
    """They are tied to no key, so one that an agent reported reaches no agent until a person decides it."""
    known = set(scope.findings.values_list("title", "detail", "rule"))
    new = [finding for finding in findings if (finding.title, finding.detail, finding.rule) not in known]
    for finding in new:
        change.record(scope.pk, finding, Action.IMPORT, after={"status": finding.status})
    Finding.objects.bulk_create(new, batch_size=500)
