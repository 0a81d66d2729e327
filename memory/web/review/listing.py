"""The queue's page, and its count for the navigation."""

from collections import Counter

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.actor import Actor
from accounts.inputs import clean_choice
from accounts.web.pages import page_or_body
from memory.core.access import Need, all_scopes, allows
from memory.core.review.evidence import cases
from memory.core.review.queue import organization_queue, review_queue, waiting_count
from memory.models import Scope
from memory.rules.vocabulary import Reason
from memory.web.review.offers import bulk_offers
from memory.web.review.rows import row_of
from memory.web.scopes import in_scope, render_in

PAGE_SIZE = 25


@require_safe
@in_scope
def tab(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    wanted = request.GET.get("reason", "")
    reasons = [clean_choice(wanted, "reason", Reason)] if wanted else list(Reason)
    if scope.is_organization:
        queued = organization_queue(actor)
    else:
        queued = [(scope, item) for item in review_queue(actor, scope)]
    counts = Counter(item.reason for _, item in queued)
    matches = [entry for entry in queued if entry[1].reason in reasons]
    page = Paginator(matches, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "tab": "review",
        "reason": reasons[0] if wanted else "",
        "counts": [(reason.value, counts[reason]) for reason in Reason],
        "total": len(queued),
        "page": page,
        "rows": [row_of(actor, case) for case in cases(actor, list(page))],
        "bulk_offers": bulk_offers(item for _, item in page),
        "may_decide": allows(actor, scope, Need.REVIEW),
    }
    return render_in(request, actor, scope, page_or_body(request, "memory/review/tab.html"), context)


@require_safe
@in_scope
def count(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    scopes = all_scopes(actor) if scope.is_organization else [scope]
    waiting = sum(waiting_count(actor, each) for each in scopes)
    return render(request, "memory/review/count.html", {"waiting": waiting})
