"""The queue's page, and its count for the navigation."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.actor import Actor
from accounts.web.pages import page_or_body
from memory.common.inputs import clean_choice
from memory.common.vocabulary import Reason
from memory.core.access import Need, allows
from memory.core.review.evidence import cases
from memory.core.review.queue import review_queue, waiting_count
from memory.core.review.tally import items_of, organization_tally
from memory.models import Scope
from memory.web.review.offers import bulk_offers
from memory.web.review.rows import row_of
from memory.web.scopes import in_scope, render_in

PAGE_SIZE = 25


@require_safe
@in_scope
def tab(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    wanted = request.GET.get("reason", "")
    reason = Reason(clean_choice(wanted, "reason", Reason)) if wanted else None
    page: Page[Any]
    if scope.is_organization:
        tally = organization_tally(actor)
        counts = Counter({each: len(lines) for each, lines in tally.by_reason.items()})
        page = _page(request, tally.by_reason[reason] if reason else tally.lines)
        shown = items_of(actor, list(page))
    else:
        items = review_queue(actor, scope)
        counts = Counter(item.reason for item in items)
        page = _page(request, [item for item in items if reason in (None, item.reason)])
        shown = [(scope, item) for item in page]
    context = {
        "tab": "review",
        "reason": reason or "",
        "counts": [(each.value, counts[each]) for each in Reason],
        "total": counts.total(),
        "page": page,
        "rows": [row_of(actor, case) for case in cases(actor, shown)],
        "bulk_offers": bulk_offers(item for _, item in shown),
        "may_decide": allows(actor, scope, Need.REVIEW),
    }
    return render_in(request, actor, scope, page_or_body(request, "memory/review/tab.html"), context)


@require_safe
@in_scope
def count(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    waiting = len(organization_tally(actor).lines) if scope.is_organization else waiting_count(actor, scope)
    return render(request, "memory/review/count.html", {"waiting": waiting})


def _page(request: HttpRequest, rows: Sequence[Any]) -> "Page[Any]":
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
