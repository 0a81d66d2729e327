"""The pages for runs: their list, one run's timeline, and one briefing in full."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from accounts.actor import Actor
from accounts.web.pages import paginate, render_page
from memory.common import limits
from memory.common.refusals import NotFound
from memory.common.vocabulary import Category, ReceiptKind, RunEvent, Source, Status
from memory.core.briefing.plan import Excerpt, Plan
from memory.core.files.diffs import Diff, diff_lines
from memory.core.recall.plan import RecallPlan, Sent
from memory.core.runs import receipts, runs
from memory.core.runs.replay import replay, replay_all, sources_now, text_of
from memory.core.snapshot.entry import Entry, File, Marks
from memory.models import KnowledgeFile, Memory, Receipt, Run, Scope

RUNS_A_PAGE = 25
STEPS_A_PAGE = 50
ENTRIES_A_PAGE = 100

_OCCASIONS: dict[str, str] = {
    RunEvent.START: "at the start",
    RunEvent.COMPACT: "after a compaction",
    RunEvent.SUBAGENT: "as a subagent started",
    RunEvent.PROMPT: "at a prompt",
    RunEvent.FILE: "at a file",
    RunEvent.COMMAND: "at a command",
}


class RunFilters(forms.Form):
    q = forms.CharField(label="Search runs", required=False)
    day = forms.DateField(label="Day, in UTC", required=False)
    guard = forms.ChoiceField(
        label="Guards",
        required=False,
        choices=[("", "Any run"), ("fired", "A guard fired"), ("changed", "The command then changed")],
    )


def list_runs(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    label = request.GET.get("run", "").strip()
    form = RunFilters(request.GET)
    found = runs.list_runs(actor, scope, label=label)
    found = runs.narrow(found, **form.cleaned_data) if form.is_valid() else found.none()
    page = paginate(request, found, RUNS_A_PAGE)
    shown = runs.summarize(actor, scope, page)
    context: dict[str, Any] = {
        "tab": "runs",
        "label": label,
        "page": page,
        "summaries": shown,
        "kept": limits.RUNS_PER_KEY,
    }
    context |= {"form": form, "filtered": bool(label) or form.has_changed()}
    return render_page(request, "memory/receipts/runs.html", **context)


def show(request: HttpRequest, actor: Actor, scope: Scope, ref: str, in_full: bool = False) -> HttpResponse:
    """Shows the receipt's run as a timeline, or one briefing in full if asked or if it is the only step."""
    receipt = receipts.get_receipt(actor, scope, ref)
    found = runs.summarize(actor, scope, runs.list_runs(actor, scope).filter(pk=receipt.part_of_id))
    if not found:
        raise NotFound("This run is no longer kept.")
    [summary] = found
    if receipt.kind == ReceiptKind.BRIEFING and (in_full or summary.is_one_briefing):
        template, more = "receipt", _briefing(request, actor, receipt)
    else:
        template, more = "timeline", _timeline(request, actor, summary.run, receipt)
    return render_page(
        request, f"memory/receipts/{template}.html", tab="runs", summary=summary, receipt=receipt, **more
    )


def _timeline(request: HttpRequest, actor: Actor, run: Run, opened: Receipt) -> dict[str, Any]:
    steps = runs.steps(actor, run)
    outline = list(steps.values_list("pk", "run", "parent"))
    # Unless a page is asked for, show the one that has the receipt which was opened.
    index = next((index for index, (pk, *_) in enumerate(outline) if pk == opened.pk), 0)
    page = Paginator(steps, STEPS_A_PAGE).get_page(request.GET.get("page", index // STEPS_A_PAGE + 1))
    subagents = list(dict.fromkeys(label for _, label, parent in outline if parent))
    shown = list(page)
    memories, _ = sources_now(actor, opened.scope, shown)
    return {
        "page": page,
        "steps": [
            {
                "receipt": receipt,
                "occasion": _OCCASIONS.get(receipt.event, ""),
                "subagent": receipt.parent and receipt.run in subagents and subagents.index(receipt.run) + 1,
                **_contents(plan, memories),
            }
            for receipt, plan in zip(shown, replay_all(actor, opened.scope, shown), strict=True)
        ],
    }


def _contents(plan: Plan | RecallPlan, current: Mapping[str, Memory]) -> dict[str, Any]:
    if isinstance(plan, Plan):
        return {"plan": plan, "text": text_of(plan)}
    notices = [(notice, current.get(notice.id)) for notice in plan.notices]
    return {"text": text_of(plan), "sent": _recalled(plan, current), "notices": notices}


def _briefing(request: HttpRequest, actor: Actor, receipt: Receipt) -> dict[str, Any]:
    plan = replay(actor, receipt)
    assert isinstance(plan, Plan)
    memories, files = sources_now(actor, receipt.scope, [receipt])
    remarks = {entry.id: _changes_since(entry, memories.get(entry.id)) for entry in plan.entries}
    changed_first = sorted(plan.entries, key=lambda entry: not remarks[entry.id])
    page = paginate(request, changed_first, ENTRIES_A_PAGE)
    return {
        "plan": plan,
        "text": text_of(plan),
        "files": [_file_item(excerpt, files.get(excerpt.document.id)) for excerpt in plan.documents],
        "page": page,
        "sent": [Item(e, remarks[e.id], _edits(e, memories.get(e.id)), plan.marks.get(e.id)) for e in page],
        "changed": sum(map(bool, remarks.values())),
        "unlisted": plan.omitted_count - len(plan.omitted),
    }


@dataclass(frozen=True)
class Item:
    """One row of a run's page: a memory or a file that was sent, and what has become of it."""

    subject: Entry | Excerpt | File
    remarks: list[str]
    diff: Diff | None = None
    marks: Marks | None = None
    # Which parts were sent and why, if a recall sent it.
    sent: Sent | None = None


def _recalled(plan: RecallPlan, current: Mapping[str, Memory]) -> list[Item]:
    """The rows for a recall. Each also says how the `current` memory differs from what was sent."""
    items = []
    for sent in plan.sent:
        source = sent.source
        remarks = _changes_since(source, current.get(source.id)) if isinstance(source, Entry) else []
        items.append(Item(source, remarks, marks=plan.marks.get(source.id), sent=sent))
    return items


def _changes_since(entry: Entry, current: Memory | None) -> list[str]:
    """Badges for what has happened to a memory since it was sent."""
    if current is None:
        return ["deleted since"]
    approved = entry.learned and current.source == Source.MANUAL
    happened = {
        "approved": approved,
        "edited": current.content != entry.content if approved else current.version != entry.version,
        "archived": current.status == Status.ARCHIVED,
        "deleted": current.status == Status.TRASHED,
    }
    return [f"{what} since" for what, did in happened.items() if did]


def _edits(old: Entry, new: Entry | Memory | None) -> Diff | None:
    if new is None or new.version == old.version:
        return None
    before, after = (
        f"{memory.title}\n{Category(memory.category).wording.label}, {memory.importance}"
        f"{_where(memory)}\n{memory.content}"
        for memory in (old, new)
    )
    return diff_lines(before, after)


def _where(memory: Entry | Memory) -> str:
    return ", before ".join([f", for {' '.join(memory.paths)}" if memory.paths else "", *memory.commands])


def _file_item(excerpt: Excerpt, current: KnowledgeFile | None) -> Item:
    if current is None:
        return Item(excerpt, ["deleted since"])
    if current.version == excerpt.document.version:
        return Item(excerpt, [])
    return Item(excerpt, ["edited since"], diff_lines(excerpt.document.text, current.content))
