"""What a row of the queue shows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from django.urls import reverse

from accounts.actor import Actor
from memory.common.text import title_from
from memory.core.briefing.material import Document, DocumentKind
from memory.core.files.diffs import Diff, Span, diff_lines, mark_words
from memory.core.files.drift import Mention
from memory.core.review.decisions import acceptable_corrections, may_reword
from memory.core.review.evidence import Case
from memory.models import Flag, Memory, Scope
from memory.web.review.offers import Offer, offers_for
from memory.web.review.references import reference_to
from memory.web.scopes import scope_url

_FILE_LINES = 5
_FLAGS_OF_A_KEY = 5
_FILE_NAMES = {
    DocumentKind.CONTEXT: "Project context",
    DocumentKind.RULES: "Agent instructions",
    DocumentKind.ORGANIZATION_RULES: "The organization’s instructions",
}


@dataclass(frozen=True)
class Text:
    """`memory` is None for a file."""

    title: Sequence[Span]
    content: Sequence[Span]
    memory: Memory | None = None
    run_url: str = ""


@dataclass(frozen=True)
class Report:
    flag: Flag
    run_url: str
    correction: Diff | None
    acceptable: bool


@dataclass(frozen=True)
class Row:
    reference: str
    case: Case
    texts: list[Text]
    # Newest first.
    reports: list[Report]
    offers: list[Offer]
    editor_url: str

    @property
    def unshown_flags(self) -> int:
        return len(self.case.flags) - len(self.reports)

    @property
    def rename(self) -> Diff | None:
        if not (memory := self.case.memory) or not (new := self.case.item.renamed):
            return None
        shown = ("title", "content") if memory.title not in (new["title"], memory.content) else ("content",)
        before = [*(getattr(memory, field) for field in shown), *memory.paths]
        return diff_lines("\n".join(before), "\n".join([*(new[field] for field in shown), *new["paths"]]))

    @property
    def draft_changes(self) -> Diff | None:
        return diff_lines(draft.base, draft.content, with_rest=True) if (draft := self.case.draft) else None

    @property
    def draft_url(self) -> str:
        draft = self.case.draft
        return f"{scope_url(self.case.scope, 'file', path=draft.path)}?draft={draft.pk}" if draft else ""

    @property
    def has_rival_corrections(self) -> bool:
        return sum(report.acceptable and report.correction is not None for report in self.reports) > 1


def row_of(actor: Actor, case: Case) -> Row:
    subject = case.item.subject
    if isinstance(subject, Document):
        texts, editor_url = [_file_text(subject, case.item.mentions)], _editor_url(case.scope, subject)
    else:
        texts, editor_url = [] if case.draft else _memory_texts(case), ""
    acceptable = (
        case.flags
        if may_reword(actor, case.item) or not case.flags
        else acceptable_corrections(actor, case.item)
    )
    reports = [
        Report(
            flag,
            _run_url(case.scope, flag.run),
            diff_lines(case.memory.content, flag.correction, with_rest=True)
            if case.memory and flag.correction
            else None,
            flag in acceptable,
        )
        for flag in _shown(case.flags)
    ]
    return Row(reference_to(case), case, texts, reports, offers_for(actor, case), editor_url)


def _shown(flags: Sequence[Flag]) -> Iterator[Flag]:
    """Newest first: every person's, and of each key a few, with and without a correction."""
    seen = Counter[object]()
    for flag in sorted(flags, key=lambda flag: flag.created_at, reverse=True):
        kind = (flag.key_id, bool(flag.correction))
        seen[kind] += 1
        if not flag.key_id or seen[kind] <= _FLAGS_OF_A_KEY:
            yield flag


def _memory_texts(case: Case) -> list[Text]:
    memories = list(filter(None, (case.memory, case.related)))
    titles, contents = [m.title for m in memories], [m.content for m in memories]
    marked: list[Sequence[list[Span]]] = [
        mark_words(*texts) if case.related else [_mark_mentions(texts[0], case.item.mentions)]
        for texts in (titles, contents)
    ]
    # Against a title that only repeats its content, every word of the other would count as a difference.
    if case.related and sum(m.title == title_from(m.content) for m in memories) == 1:
        marked[0] = [
            content if m.title == m.content else [Span(m.title)]
            for m, content in zip(memories, marked[1], strict=True)
        ]
    return [
        Text(title, content, memory, _run_url(case.scope, memory.run))
        for memory, title, content in zip(memories, marked[0], marked[1], strict=True)
    ]


def _file_text(file: Document, mentions: Sequence[Mention]) -> Text:
    lines = [line for line in file.text.splitlines() if any(gone.written in line for gone in mentions)]
    return Text([Span(_FILE_NAMES[file.kind])], _mark_mentions("\n".join(lines[:_FILE_LINES]), mentions))


def _mark_mentions(text: str, mentions: Sequence[Mention]) -> list[Span]:
    if not mentions:
        return [Span(text)]
    longest_first = sorted({gone.written for gone in mentions}, key=len, reverse=True)
    pieces = re.split(rf"(?<![\w/])({'|'.join(map(re.escape, longest_first))})(?!\w)", text, flags=re.ASCII)
    return [Span(piece, changed=place % 2 == 1) for place, piece in enumerate(pieces)]


def _editor_url(scope: Scope, file: Document) -> str:
    if file.kind == DocumentKind.ORGANIZATION_RULES:
        return reverse("memory:instructions", kwargs={"org": scope.organization.short_id})
    return scope_url(scope, "context" if file.kind == DocumentKind.CONTEXT else "instructions")


def _run_url(scope: Scope, run: str) -> str:
    """Only projects keep receipts."""
    return f"{scope_url(scope, 'runs')}?{urlencode({'run': run})}" if run and scope.project else ""
