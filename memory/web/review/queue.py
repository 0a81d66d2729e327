"""The Review tab's list: what each item shows, and which buttons it has."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from accounts.actor import Actor
from accounts.web.pages import page_or_body, paginate, render_page
from memory.common.inputs import clean_choice
from memory.common.text import title_from
from memory.common.vocabulary import Reason
from memory.core.access import Need, allows, scopes_by_id
from memory.core.files.diffs import Diff, Span, diff_lines, mark_words
from memory.core.files.drift import Mention
from memory.core.findings.reports import waiting_findings
from memory.core.review.decisions import acceptable_corrections, allowed_verdicts, may_reword
from memory.core.review.evidence import Case, cases
from memory.core.review.items import Item, Verdict
from memory.core.review.queue import review_queue
from memory.core.review.tally import items_of, organization_tally, waiting_total
from memory.core.snapshot.entry import Document, DocumentKind
from memory.models import Flag, Memory, Scope
from memory.web.review.deciding import reference_to
from memory.web.scopes import scope_url

PAGE_SIZE = 25


def tab(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    wanted = request.GET.get("reason", "")
    reason = Reason(clean_choice(wanted, "reason", Reason)) if wanted else None
    if scope.is_organization:
        tally = organization_tally(actor)
        counts = Counter({each: len(lines) for each, lines in tally.by_reason.items()})
        page = paginate(request, tally.by_reason[reason] if reason else tally.lines, PAGE_SIZE)
        shown = items_of(actor, list(page))
    else:
        items = review_queue(actor, scope)
        counts = Counter(item.reason for item in items)
        page = paginate(request, [item for item in items if reason in (None, item.reason)], PAGE_SIZE)
        shown = [(scope, item) for item in page]
    findings = waiting_findings(actor, scope)
    return render_page(
        request,
        page_or_body(request, "memory/review/tab.html"),
        tab="review",
        findings=[(each, findings[each.pk]) for each in scopes_by_id(actor, list(findings))],
        reason=reason or "",
        counts=[(each.value, counts[each]) for each in Reason],
        total=counts.total(),
        page=page,
        rows=[Row(actor, case) for case in cases(actor, shown)],
        bulk_offers=bulk_offers(item for _, item in shown),
        may_decide=allows(actor, scope, Need.REVIEW),
    )


def count(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    return render_page(request, "memory/review/count.html", waiting=waiting_total(actor, scope))


class Offer(NamedTuple):
    """A button on a review item, with its keyboard shortcut."""

    verdict: Verdict
    label: str
    key: str


_EDIT = Offer(Verdict.EDIT, "Edit", "e")
_ARCHIVE = Offer(Verdict.ARCHIVE, "Archive", "r")
_APPROVE = Offer(Verdict.APPROVE, "Approve", "a")
_MERGE = Offer(Verdict.MERGE, "Merge", "m")
_KEEP = Offer(Verdict.KEEP, "Keep", "s")
_KEEP_BOTH = _KEEP._replace(label="Keep both")
_STILL_TRUE = _KEEP._replace(label="Still true")

_OFFERS = {
    Reason.FLAGGED: (Offer(Verdict.ACCEPT, "Accept the correction", "a"), _EDIT, _ARCHIVE, _KEEP),
    Reason.CONFLICT: (
        Offer(Verdict.KEEP_FIRST, "Keep the first", "1"),
        Offer(Verdict.KEEP_SECOND, "Keep the second", "2"),
        _KEEP_BOTH,
    ),
    Reason.DRIFT: (Offer(Verdict.ACCEPT, "Accept the rename", "a"), _EDIT, _ARCHIVE, _STILL_TRUE),
    Reason.DUPLICATE: (_MERGE, _KEEP_BOTH),
    Reason.LEARNED: (_APPROVE, _EDIT._replace(label="Edit and approve"), _ARCHIVE),
    Reason.STALE: (_STILL_TRUE, _EDIT, _ARCHIVE),
}

_WITH_NOTES = (
    Offer(Verdict.REJECT_NOTE, "Keep the team’s", "1"),
    Offer(Verdict.USE_NOTE, "Use the agent’s version", "2"),
    Offer(Verdict.APPROVE_FIRST, "Approve the first", "1"),
    Offer(Verdict.APPROVE_SECOND, "Approve the second", "2"),
)


def bulk_offers(items: Iterable[Item]) -> list[Offer]:
    """The buttons for a selection. Those for pairs with a note appear only if the page has such a pair."""
    possible = {verdict for item in items for verdict in item.verdicts}
    return [_KEEP, _APPROVE, _MERGE, _ARCHIVE, *(offer for offer in _WITH_NOTES if offer.verdict in possible)]


def offers_for(actor: Actor, case: Case) -> list[Offer]:
    if case.item.draft:
        return [_APPROVE, _ARCHIVE._replace(label="Revert")]
    possible = set(allowed_verdicts(actor, case.item))
    if case.item.reason == Reason.FLAGGED and not any(flag.correction for flag in case.flags):
        possible.discard(Verdict.ACCEPT)
    if case.item.is_group:
        return [*_OFFERS[Reason.LEARNED], _KEEP._replace(label="Approve each separately")]
    offers = (*_WITH_NOTES, _KEEP_BOTH) if case.item.pairs_a_note else _OFFERS[case.item.reason]
    return [offer for offer in offers if offer.verdict in possible]


_FILE_LINES = 5
_FLAGS_OF_A_KEY = 5
_FILE_NAMES = {
    DocumentKind.CONTEXT: "Project context",
    DocumentKind.RULES: "Agent instructions",
    DocumentKind.ORGANIZATION_RULES: "The organization’s instructions",
}


@dataclass(frozen=True)
class Text:
    """The title and content of a memory, with differences marked. For a file, `memory` is None."""

    title: Sequence[Span]
    content: Sequence[Span]
    memory: Memory | None = None
    run_url: str = ""


@dataclass(frozen=True)
class Report:
    """One flag. `acceptable` says whether this reviewer may accept its correction."""

    flag: Flag
    run_url: str
    correction: Diff | None
    acceptable: bool


class Row:
    """One item of the queue, with everything that its template shows."""

    def __init__(self, actor: Actor, case: Case) -> None:
        self.case, self.reference, self.offers = case, reference_to(case), offers_for(actor, case)
        if isinstance(subject := case.item.subject, Document):
            self.texts = [_file_text(subject, case.item.mentions)]
            self.editor_url = _editor_url(case.scope, subject)
        elif draft := case.draft:
            self.draft_changes = diff_lines(draft.base, draft.content, with_rest=True)
            self.draft_url = f"{scope_url(case.scope, 'file', path=draft.path)}?draft={draft.pk}"
        else:
            self.texts = _memory_texts(case)
        restricted = case.flags and not may_reword(actor, case.item)
        acceptable = acceptable_corrections(actor, case.item) if restricted else case.flags
        self.reports = [self._report(flag, flag in acceptable) for flag in _shown(case.flags)]
        self.unshown_flags = len(case.flags) - len(self.reports)
        self.has_rival_corrections = sum(r.acceptable and r.correction is not None for r in self.reports) > 1

    def _report(self, flag: Flag, acceptable: bool) -> Report:
        memory, proposed = self.case.memory, flag.correction
        correction = diff_lines(memory.content, proposed, with_rest=True) if memory and proposed else None
        return Report(flag, _run_url(self.case.scope, flag.run), correction, acceptable)

    @property
    def rename(self) -> Diff | None:
        """How the memory would change if the reviewer accepted the rename that git found."""
        if not (memory := self.case.memory) or not (new := self.case.item.renamed):
            return None
        shown = ("title", "content") if memory.title not in (new["title"], memory.content) else ("content",)
        before = [*(getattr(memory, field) for field in shown), *memory.paths]
        return diff_lines("\n".join(before), "\n".join([*(new[field] for field in shown), *new["paths"]]))


def _shown(flags: Sequence[Flag]) -> Iterator[Flag]:
    """Choose the flags to show, newest first: all from people, but only a few from each API key."""
    seen = Counter[object]()
    for flag in sorted(flags, key=lambda flag: flag.created_at, reverse=True):
        kind = (flag.key_id, bool(flag.correction))
        seen[kind] += 1
        if not flag.key_id or seen[kind] <= _FLAGS_OF_A_KEY:
            yield flag


def _memory_texts(case: Case) -> list[Text]:
    memories = list(filter(None, (case.memory, case.related)))
    titles, contents = [m.title for m in memories], [m.content for m in memories]
    contents[0] = case.item.rule or contents[0]
    marked: list[Sequence[list[Span]]] = [
        mark_words(*texts) if case.related else [_mark_mentions(texts[0], case.item.mentions)]
        for texts in (titles, contents)
    ]
    # If just one title was generated from its content, comparing the titles would mark every word. Skip that.
    if case.related and (case.item.rule or sum(m.title == title_from(m.content) for m in memories) == 1):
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
    """The link to a run, or "" for the organization, because only projects record runs."""
    return f"{scope_url(scope, 'runs')}?{urlencode({'run': run})}" if run and scope.project else ""
