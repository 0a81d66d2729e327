"""The runs that were briefed: their list, one receipt, and two side by side."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from accounts.actor import Actor
from memory.core.briefings import receipts
from memory.core.briefings.replay import replay, sources_now
from memory.models import KnowledgeFile, Memory, Scope
from memory.rules import limits
from memory.rules.briefing import Entry, Excerpt, Plan, render
from memory.rules.briefing.comparing import compare
from memory.rules.diffs import Diff, diff_lines
from memory.rules.vocabulary import Category, Source, Status
from memory.web.scopes import in_scope, render_in

RUNS_A_PAGE = 25
ENTRIES_A_PAGE = 100


@dataclass(frozen=True)
class Item:
    """A memory or file of a receipt, with what there is to say about it."""

    subject: Entry | Excerpt
    remarks: list[str]
    diff: Diff | None = None


@require_safe
@in_scope
def runs(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    return _runs(request, actor, scope)


def _runs(request: HttpRequest, actor: Actor, scope: Scope, error: str = "") -> HttpResponse:
    run = request.GET.get("run", "").strip()
    matches = receipts.list_receipts(actor, scope, run=run)
    context = {
        "tab": "briefing",
        "run": run,
        "page": Paginator(matches, RUNS_A_PAGE).get_page(request.GET.get("page")),
        "ticked": request.GET.getlist("receipt"),
        "kept": limits.RECEIPTS_PER_KEY,
        "error": error,
    }
    return render_in(request, actor, scope, "memory/receipts/runs.html", context, 400 if error else 200)


@require_safe
@in_scope
def show(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    receipt = receipts.get_receipt(actor, scope, ref)
    plan = replay(actor, receipt)
    memories, files = sources_now(actor, receipt)
    remarks = {entry.id: _since(entry, memories.get(entry.id)) for entry in plan.entries}
    changed_first = sorted(plan.entries, key=lambda entry: not remarks[entry.id])
    page = Paginator(changed_first, ENTRIES_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "tab": "briefing",
        "receipt": receipt,
        "previous": receipts.previous_receipt(actor, receipt),
        "plan": plan,
        "text": render(plan),
        "files": [_file(excerpt, files.get(excerpt.document.id)) for excerpt in plan.documents],
        "page": page,
        "sent": [Item(entry, remarks[entry.id], _edits(entry, memories.get(entry.id))) for entry in page],
        "changed": sum(map(bool, remarks.values())),
        "unlisted": plan.omitted_count - len(plan.omitted),
    }
    return render_in(request, actor, scope, "memory/receipts/receipt.html", context)


def _since(entry: Entry, now: Memory | None) -> list[str]:
    if now is None:
        return ["deleted since"]
    approved = entry.learned and now.source == Source.MANUAL
    happened = {
        "approved": approved,
        "edited": now.content != entry.content if approved else now.version != entry.version,
        "archived": now.status == Status.ARCHIVED,
        "deleted": now.status == Status.TRASHED,
    }
    return [f"{what} since" for what, did in happened.items() if did]


def _edits(old: Entry, new: Entry | Memory | None) -> Diff | None:
    if new is None or new.version == old.version:
        return None
    before, after = (
        f"{fact.title}\n{Category(fact.category).wording.label}, {fact.importance}\n{fact.content}"
        for fact in (old, new)
    )
    return diff_lines(before, after)


def _file(excerpt: Excerpt, now: KnowledgeFile | None) -> Item:
    if now is None:
        return Item(excerpt, ["deleted since"])
    if now.version == excerpt.document.version:
        return Item(excerpt, [])
    return Item(excerpt, ["edited since"], diff_lines(excerpt.document.text, now.content))


@require_safe
@in_scope
def compare_two(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    refs = set(request.GET.getlist("receipt"))
    if len(refs) != 2:
        return _runs(request, actor, scope, f"Tick two runs to compare them, not {len(refs)}.")
    pair = sorted((receipts.get_receipt(actor, scope, ref) for ref in refs), key=lambda r: r.created_at)
    earlier, later = (replay(actor, receipt) for receipt in pair)
    found = compare(earlier, later)
    edited = [Item(new, [], _edits(old, new)) for old, new in found.edited[:ENTRIES_A_PAGE]]
    groups = [
        ("Edited in between", edited, len(found.edited)),
        ("Only in the later run", _absent(found.added, earlier, "earlier"), len(found.added)),
        ("Only in the earlier run", _absent(found.dropped, later, "later"), len(found.dropped)),
    ]
    context: dict[str, Any] = {
        "tab": "briefing",
        "pair": pair,
        "comparison": found,
        "groups": [(heading, items, count, count - len(items)) for heading, items, count in groups if count],
    }
    return render_in(request, actor, scope, "memory/receipts/compare.html", context)


def _absent(entries: Iterable[Entry], other: Plan, name: str) -> list[Item]:
    no_room = {entry.id for entry in other.omitted}
    return [
        Item(entry, [f"no room in the {name} run"] if entry.id in no_room else [])
        for entry in list(entries)[:ENTRIES_A_PAGE]
    ]
