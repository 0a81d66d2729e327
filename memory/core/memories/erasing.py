"""Erasing memories and files for good, and finding the copies of their text for an admin to choose from.

It cannot be undone, and cannot reach exports, backups or synced files.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import TypeVar
from uuid import UUID

from django.db.models import Model, Q, QuerySet

from accounts.actor import Actor
from memory.common import knowledge_paths
from memory.common.limits import LEAST_QUOTE_CHARS
from memory.common.refusals import NotFound
from memory.common.text import squeeze
from memory.common.vocabulary import Source
from memory.core.access import Need, require, visible_scopes
from memory.core.changes import Change, writing
from memory.core.files import file_records
from memory.core.files.knowledge import kind_at
from memory.core.findings.quotes import QuoteFinder
from memory.core.memories import flags, records
from memory.core.memories.records import writing_memories
from memory.core.search.words.english import STOP_WORDS
from memory.core.similarity.judging import judge
from memory.core.similarity.statements import read
from memory.models import (
    Action,
    CodeMap,
    Event,
    FileRevision,
    Finding,
    Flag,
    KnowledgeFile,
    Memory,
    Revision,
    Scope,
)

Row = TypeVar("Row", bound=Model)

# Where a sentence or a quotation starts or ends.
_BREAK = re.compile(r"[.!?](?:\s|$)|[\n\"“”]")


@dataclass(frozen=True)
class Copies:
    """The rows that contain the text, or may contain it, in their current version or an earlier one."""

    memories: list[Memory] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    # Files contain other text too, so they are only listed, and never erased as copies.
    files: list[KnowledgeFile] = field(default_factory=list)
    # The ids of the rows that are certainly copies. A person has to read the others and choose.
    certain: set[UUID] = field(default_factory=set)

    def __bool__(self) -> bool:
        return bool(self.erasable or self.files)

    @property
    def erasable(self) -> list[Memory | Finding | Flag]:
        return [*self.memories, *self.findings, *self.flags]

    @property
    def scopes(self) -> set[Scope]:
        return {row.scope for row in self.erasable}

    def split(self, ids: Iterable[UUID]) -> tuple["Copies", "Copies"]:
        """Divide the copies into those that have one of the ids, and the rest. Files go with the rest."""
        chosen = set(ids)

        def part(wanted: bool) -> Copies:
            return Copies(
                [memory for memory in self.memories if (memory.pk in chosen) == wanted],
                [finding for finding in self.findings if (finding.pk in chosen) == wanted],
                [flag for flag in self.flags if (flag.pk in chosen) == wanted],
                [] if wanted else self.files,
            )

        return part(True), part(False)


class MemoryText:
    """Recognises a memory's text, from any of its versions, in other rows."""

    def __init__(self, memory: Memory) -> None:
        versions = _versions(memory)
        texts = {squeeze(version.content) for version in versions}
        self._longest_words = {max(text.split(), key=len) for text in texts}
        self._texts = texts
        # A text too short to be a quote counts only where it is the whole field.
        edges = {t: (r"(?<!\w)", r"(?!\w)") if len(t) >= LEAST_QUOTE_CHARS else ("^", "$") for t in texts}
        self._whole = re.compile("|".join(a + re.escape(text) + b for text, (a, b) in edges.items()), re.I)
        self._quoted = _quote_finder(f"{version.title} {version.content}" for version in versions)
        self._statements = [read(version.title, version.content) for version in versions]

    def rows_with_it(self, rows: QuerySet[Row], *fields: str) -> list[Row]:
        """The rows in which one of `fields` contains a whole version of the memory."""
        tests = (Q(**{f"{name}__icontains": word}) for name in fields for word in self._longest_words)
        likely = rows.filter(reduce(or_, tests)).iterator(100)
        return [row for row in likely if self._is_in_fields(row, *fields)]

    def is_in(self, finding: Finding) -> bool:
        """Whether the finding contains the text. In its rule, a quote of part of the text counts too."""
        return bool(self._quoted.find(finding.rule)) or self._is_in_fields(finding, "title", "detail", "rule")

    def resembles(self, title: str, content: str) -> bool:
        """Whether Review would pair this text with the memory, as a duplicate or a conflict."""
        other = read(title, content)
        return any(judge(own, other) for own in self._statements)

    def is_wholly_in(self, texts: Iterable[str]) -> bool:
        """Whether, for each version, one of the texts has all of its words.

        We cannot know which word of which version is the secret, so only this proves that a row has it.
        """
        held = [squeeze(text) for text in texts]
        return all(any(_has_the_words_of(own, text) for text in held) for own in self._texts)

    def _is_in_fields(self, row: Model, *fields: str) -> bool:
        return any(self._whole.search(squeeze(getattr(row, name))) for name in fields)


def copies_of(actor: Actor, memory: Memory) -> Copies:
    """Find copies of the memory's text anywhere in the organization."""
    require(actor, memory.scope, Need.ADMINISTER)
    text, scopes = MemoryText(memory), visible_scopes(actor)
    others = Memory.objects.filter(scope__in=scopes).exclude(pk=memory.pk).select_related("scope__project")
    earlier = text.rows_with_it(Revision.objects.filter(memory__in=others), "title", "content")
    holders = {*text.rows_with_it(others, "title", "content"), *others.filter(revisions__in=earlier)}
    merged = set(others.filter(pk__in=_merged_with(memory, scopes)))
    memories = holders | merged | _look_alikes(text, others, memory.scope)
    reported = Finding.objects.filter(scope__in=scopes).select_related("scope__project")
    findings = {
        *filter(text.is_in, reported.exclude(rule="")),
        *text.rows_with_it(reported, "title", "detail"),
    }
    raised = Flag.objects.filter(memory__in=others).select_related("scope__project", "memory")
    flags = text.rows_with_it(raised, "reason", "correction")
    stored = KnowledgeFile.objects.filter(scope__in=scopes).select_related("scope__project")
    history = text.rows_with_it(FileRevision.objects.filter(file__in=stored), "content")
    rows = [*text.rows_with_it(stored, "content"), *stored.filter(revisions__in=history)]
    # A file and its drafts are erased together, so each path is listed once.
    files = {(file.scope_id, file.path): file for file in rows}.values()

    reports: list[Finding | Flag] = [*findings, *flags]
    # A row that matches one version may hold an everyday sentence that another project wrote by itself. So
    # a copy is certain only if it can have come from this memory, or if it has the words of every version.
    certain: list[Memory | Finding | Flag] = [
        *(row for row in reports if memory.scope.is_organization or row.scope == memory.scope),
        *(m for m in holders & merged if m.scope == memory.scope or m.source == Source.LEARNED),
        *(m for m in memories if text.is_wholly_in(version.content for version in _versions(m))),
        *(f for f in findings if text.is_wholly_in([f.title, f.detail, f.rule])),
        *(f for f in flags if text.is_wholly_in([f.reason, f.correction])),
    ]
    return Copies(
        sorted(memories, key=lambda copy: copy.created_at),
        sorted(findings, key=lambda finding: finding.created_at),
        flags,
        sorted(files, key=lambda file: file.path),
        {row.pk for row in certain},
    )


def copies_of_file(actor: Actor, scope: Scope, path: str) -> Copies:
    """Find what quotes any version of the file, in the projects whose agents can read it."""
    require(actor, scope, Need.ADMINISTER)
    text = _text_of_file(scope, path)
    scopes = visible_scopes(actor) if scope.is_organization else [scope]

    def quotes_it(*texts: str) -> bool:
        return any(text.find(part) for own in texts for part in _BREAK.split(own))

    reported = Finding.objects.filter(scope__in=scopes).select_related("scope__project")
    findings = [f for f in reported.order_by("created_at") if quotes_it(f.title, f.detail, f.rule)]
    stored = Memory.objects.filter(scope__in=scopes).select_related("scope__project")
    earlier = Revision.objects.filter(memory__in=stored).values_list("memory", "title", "content")
    once = {pk for pk, title, content in earlier if quotes_it(title, content)}
    memories = [m for m in stored.order_by("created_at") if m.pk in once or quotes_it(m.title, m.content)]
    raised = Flag.objects.filter(scope__in=scopes).select_related("scope__project", "memory")
    flags = [flag for flag in raised if quotes_it(flag.reason, flag.correction)]
    # A memory may share a sentence with a file and still be the team's own, so none is certain.
    return Copies(memories, findings, flags, certain={f.pk for f in findings if text.find(f.rule)})


def _text_of_file(scope: Scope, path: str) -> QuoteFinder:
    """A finder of quotes in every version that is stored under the path, in the trash or not."""
    kind_at(scope, path)
    files = scope.files.filter(path__in=_erased_with(path))
    versions = [*files, *FileRevision.objects.filter(file__in=files)]
    return _quote_finder(version.content for version in versions)


def _erased_with(path: str) -> list[str]:
    """The path itself or, for a page of a code map, all of that map's pages."""
    repo = knowledge_paths.map_of(path)
    return [knowledge_paths.code_path(repo, page) for page in knowledge_paths.CODE_PAGES] if repo else [path]


def _merged_with(memory: Memory, scopes: QuerySet[Scope]) -> set[UUID]:
    """The ids of the memories that superseded this one or that it superseded, directly or through others."""
    events = Event.objects.filter(scope__in=scopes, action=Action.SUPERSEDE, before__has_key="superseded_by")
    neighbours = defaultdict(set)
    for archived, before in events.values_list("subject_id", "before"):
        kept = UUID((before or {})["superseded_by"])
        neighbours[archived].add(kept)
        neighbours[kept].add(archived)
    found, waiting = {memory.pk}, [memory.pk]
    while waiting:
        new = neighbours[waiting.pop()] - found
        found |= new
        waiting += new
    return found


def _look_alikes(text: MemoryText, others: QuerySet[Memory], home: Scope) -> set[Memory]:
    """Find memories similar to any version. Stored pairs are no help, as edits and archiving delete them."""
    near = others if home.is_organization else others.filter(Q(scope=home) | Q(scope__project=None))
    earlier = Revision.objects.filter(memory__in=near).values_list("memory", "title", "content")
    versions = [*near.values_list("pk", "title", "content"), *earlier]
    alike = {pk for pk, title, content in versions if text.resembles(title, content)}
    return set(others.filter(pk__in=alike))


def _versions(memory: Memory) -> Sequence[Memory | Revision]:
    return [memory, *memory.revisions.all()]


def _has_the_words_of(version: str, text: str) -> bool:
    words = _words(version) - STOP_WORDS
    if len(version) < LEAST_QUOTE_CHARS or not words:
        return version.casefold() == text.casefold()
    return words <= _words(text)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _quote_finder(texts: Iterable[str]) -> QuoteFinder:
    finder = QuoteFinder()
    for number, text in enumerate(texts):
        finder.add(str(number), text)
    return finder


def erase(actor: Actor, memories: Sequence[Memory], copies: Copies | None = None) -> None:
    """Erase memories with all their versions. `copies` are those that the admin chose from `copies_of`."""
    copies = copies or Copies()
    with writing_memories(actor, Need.ADMINISTER, memories, *copies.scopes) as (change, memories):
        texts = [MemoryText(memory) for memory in memories]
        _erase_trashed_findings(actor, lambda finding: any(text.is_in(finding) for text in texts))
        _erase_copies(change, copies)
        records.destroy(change, memories, Action.ERASE)


def erase_file(actor: Actor, scope: Scope, path: str, copies: Copies | None = None) -> None:
    """Erase a file with its versions and drafts, also from the trash. `copies` come from `copies_of_file`.

    A code map holds the text of its pages, so erasing one of them erases the map and the others too.
    """
    copies = copies or Copies()
    with writing(actor, Need.ADMINISTER, scope, *copies.scopes) as change:
        text = _text_of_file(scope, path)
        if not (files := list(scope.files.filter(path__in=_erased_with(path)).defer("content", "base"))):
            raise NotFound(f"This {scope.kind} has no {path}.")
        _erase_trashed_findings(actor, lambda finding: bool(text.find(finding.rule)))
        _erase_copies(change, copies)
        file_records.destroy(change, files, Action.ERASE)
        for code_map in CodeMap.with_trash.filter(scope=scope, repo=knowledge_paths.map_of(path)):
            change.record(scope.pk, code_map, Action.ERASE, before={"version": code_map.version})
            code_map.delete()


def _erase_trashed_findings(actor: Actor, holds_the_text: Callable[[Finding], bool]) -> None:
    """No page lists findings in the trash, so an admin cannot choose them, yet Undo would bring them back."""
    for finding in Finding.with_trash.filter(scope__in=visible_scopes(actor), trashed_at__isnull=False):
        if holds_the_text(finding):
            finding.delete()


def _erase_copies(change: Change, copies: Copies) -> None:
    """The copies were found before the lock was taken, so they are read again here."""
    here = {"scope__in": list(change.scopes)}
    for flag in Flag.objects.filter(pk__in=[flag.pk for flag in copies.flags], **here):
        change.record(flag.scope_id, flag, Action.ERASE, before=flags.state(flag))
        flag.delete()
    for finding in Finding.objects.filter(pk__in=[finding.pk for finding in copies.findings]):
        change.record(finding.scope_id, finding, Action.ERASE, before={"status": finding.status})
        finding.delete()
    memories = Memory.objects.filter(pk__in=[copy.pk for copy in copies.memories], **here)
    records.destroy(change, list(memories), Action.ERASE)
