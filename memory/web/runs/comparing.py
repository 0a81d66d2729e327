"""Two runs side by side."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from accounts.actor import Actor
from memory.core.runs import receipts, runs
from memory.core.runs.replay import replay_all
from memory.core.runs.totals import Had, Told, compare, told
from memory.core.snapshot.entry import Entry
from memory.models import Scope
from memory.web.briefing.items import Item, edits
from memory.web.runs.receipts import ENTRIES_A_PAGE, list_page
from memory.web.scopes import in_scope, render_in


@require_safe
@in_scope
def compare_two(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    refs = set(request.GET.getlist("receipt"))
    if len(refs) != 2:
        return list_page(request, actor, scope, f"Tick two runs to compare them, not {len(refs)}.")
    ticked = (runs.run_of(actor, receipts.get_receipt(actor, scope, ref)) for ref in refs)
    pair = sorted(ticked, key=lambda run: run.first.created_at)
    earlier, later = (told(replay_all(actor, scope, list(runs.steps(actor, run)))) for run in pair)
    found = compare(earlier, later)
    groups = [
        ("Edited in between", _changed(found.edited), len(found.edited)),
        ("Marked differently", _changed(found.marked), len(found.marked)),
        ("Sent in different parts", _changed(found.parted), len(found.parted)),
        ("Only in the later run", _absent(found.added, earlier, "earlier"), len(found.added)),
        ("Only in the earlier run", _absent(found.dropped, later, "later"), len(found.dropped)),
    ]
    context: dict[str, Any] = {
        "tab": "runs",
        "pair": pair,
        "comparison": found,
        "documents": [(kind, diff, _marks(*marks)) for kind, diff, *marks in found.documents],
        "groups": [(heading, items, count, count - len(items)) for heading, items, count in groups if count],
    }
    return render_in(request, actor, scope, "memory/receipts/compare.html", context)


def _marks(old: str, new: str) -> list[str]:
    return [f"{old or 'not marked'} in the earlier run, {new or 'not marked'} in the later"] * (old != new)


def _changed(pairs: Sequence[tuple[Had, Had]]) -> list[Item]:
    items = []
    for old, new in pairs[:ENTRIES_A_PAGE]:
        before, after = old.source, new.source
        diff = edits(before, after) if isinstance(before, Entry) and isinstance(after, Entry) else None
        whole = [
            f"whole in the {name} run" for name, had in [("earlier", old), ("later", new)] if not had.parts
        ]
        items.append(Item(after, _marks(old.mark, new.mark) + whole * (len(whole) == 1), diff))
    return items


def _absent(found: Sequence[Had], other: Told, name: str) -> list[Item]:
    return [
        Item(
            had.source,
            ["sent by recall"] * had.recalled
            + [had.mark] * bool(had.mark)
            + [f"no room in the {name} run"] * (had.source.id in other.no_room),
        )
        for had in found[:ENTRIES_A_PAGE]
    ]
