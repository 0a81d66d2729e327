"""Erasing memories for good, and finding where else their text stands."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import TypeVar

from django.db.models import Model, Q, QuerySet

from accounts.actor import Actor
from memory.core import deleted
from memory.core.access import Need, require, visible_scopes
from memory.core.memories import flags, records
from memory.core.memories.locking import writing_memories
from memory.core.memories.reading import list_revisions
from memory.models import Action, FileRevision, Finding, Flag, KnowledgeFile, Memory, Revision
from memory.rules.limits import LEAST_QUOTE_CHARS
from memory.rules.quotes import QuoteFinder
from memory.rules.text import squeeze

Row = TypeVar("Row", bound=Model)


@dataclass(frozen=True)
class Copies:
    """What holds a memory's text, as it is or as it was, now or in an earlier version of its own."""

    memories: list[Memory] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    # They hold much else, so they never go with a memory.
    files: list[KnowledgeFile] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.memories or self.findings or self.flags or self.files)


class _Wording:
    """What a memory says in any of its versions."""

    def __init__(self, actor: Actor, memory: Memory) -> None:
        versions = [memory, *list_revisions(actor, memory)]
        texts = {squeeze(version.content) for version in versions}
        self._words = {max(text.split(), key=len) for text in texts}
        # A text too short to be a quote counts only where it is the whole field.
        edges = {t: (r"(?<!\w)", r"(?!\w)") if len(t) >= LEAST_QUOTE_CHARS else ("^", "$") for t in texts}
        self._whole = re.compile("|".join(a + re.escape(text) + b for text, (a, b) in edges.items()), re.I)
        self._quoted = QuoteFinder()
        for version in versions:
            self._quoted.add(str(version.version), f"{version.title} {version.content}")

    def among(self, rows: QuerySet[Row], *fields: str) -> list[Row]:
        likely = reduce(or_, (Q(**{f"{name}__icontains": word}) for name in fields for word in self._words))
        return [row for row in rows.filter(likely).iterator(100) if self._stands_in(row, *fields)]

    def is_in(self, finding: Finding) -> bool:
        """A finding's rule may quote only a part."""
        quotes = finding.rule and self._quoted.find(finding.rule)
        return bool(quotes) or self._stands_in(finding, "title", "detail", "rule")

    def _stands_in(self, row: Model, *fields: str) -> bool:
        return any(self._whole.search(squeeze(getattr(row, name))) for name in fields)


def copies_of(actor: Actor, memory: Memory) -> Copies:
    """Anywhere in the organization."""
    require(actor, memory.scope, Need.ADMINISTER)
    said, scopes = _Wording(actor, memory), visible_scopes(actor)
    others = Memory.objects.filter(scope__in=scopes).exclude(pk=memory.pk).select_related("scope__project")
    earlier = said.among(Revision.objects.filter(memory__in=others), "title", "content")
    memories = {*said.among(others, "title", "content"), *others.filter(revisions__in=earlier)}
    reported = Finding.objects.filter(scope__in=scopes).select_related("scope__project")
    findings = {*filter(said.is_in, reported.exclude(rule="")), *said.among(reported, "title", "detail")}
    raised = Flag.objects.filter(memory__in=others).select_related("scope__project", "memory")
    stored = KnowledgeFile.objects.filter(scope__in=scopes).select_related("scope__project")
    history = said.among(FileRevision.objects.filter(file__in=stored), "content")
    files = {*said.among(stored, "content"), *stored.filter(revisions__in=history)}
    return Copies(
        sorted(memories, key=lambda copy: copy.created_at),
        sorted(findings, key=lambda finding: finding.created_at),
        [flag for flag in said.among(raised, "reason", "correction") if flag.memory not in memories],
        sorted(files, key=lambda file: file.path),
    )


def erase(actor: Actor, memories: Sequence[Memory], *, with_copies: bool = False) -> Copies:
    """Cannot be undone, and cannot reach exports, backups or synced files. Returns the copies that went."""
    found = [copies_of(actor, memory) for memory in memories if with_copies]
    going = Copies(
        list({copy for copies in found for copy in copies.memories} - set(memories)),
        list({finding for copies in found for finding in copies.findings}),
        list({flag for copies in found for flag in copies.flags}),
    )
    homes = {row.scope for rows in (going.memories, going.findings, going.flags) for row in rows}
    with writing_memories(actor, Need.ADMINISTER, memories, *homes) as (change, memories):
        # Nobody can see these to erase them, and Undo would bring them back.
        wordings = [_Wording(actor, memory) for memory in memories]
        gone = deleted.findings_in(visible_scopes(actor))
        deleted.forget([finding for finding in gone if any(said.is_in(finding) for said in wordings)])
        here = {"scope__in": list(change.scopes)}
        for flag in Flag.objects.filter(pk__in=[flag.pk for flag in going.flags], **here):
            change.record(flag.scope_id, flag, Action.ERASE, before=flags.state(flag))
            flag.delete()
        for finding in Finding.objects.filter(pk__in=[finding.pk for finding in going.findings]):
            change.record(finding.scope_id, finding, Action.ERASE, before={"status": finding.status})
            finding.delete()
        copies = Memory.objects.filter(pk__in=[copy.pk for copy in going.memories], **here)
        records.destroy(change, [*memories, *copies], Action.ERASE)
    return going
