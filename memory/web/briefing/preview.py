"""The preview: what an agent gets for a task and a budget, and why each memory is in or out."""

import shlex
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import replace_url

from accounts.actor import Actor
from accounts.web.pages import absolute_url, add_refusal, page_or_body, posted
from memory.common import limits
from memory.common.refusals import Invalid
from memory.common.text import tokens
from memory.core.briefing import composing
from memory.core.briefing.plan import Verdict, spending
from memory.core.recall.serving import preview_recall
from memory.core.runs import runs
from memory.models import Scope
from memory.web.runs.receipts import recalled
from memory.web.scopes import in_scope, render_in

RECENT_RUNS = 5
PAGE_SIZE = 25


class PreviewForm(forms.Form):
    edits_stored = False

    task = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 2, "dir": "auto", "placeholder": "What the agent is about to do"}),
    )
    budget = forms.IntegerField(label="Budget in tokens", required=False)
    query = forms.CharField(
        label="Find a memory",
        required=False,
        widget=forms.SearchInput({"dir": "auto", "placeholder": "Words or id"}),
    )
    only = forms.ChoiceField(
        label="Verdict", required=False, choices=[("", "Any"), ("in", "In"), ("out", "Out")]
    )
    recall = forms.BooleanField(label="For a hook, which gets the rest from recall", required=False)


class RecallForm(forms.Form):
    prompt = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 2, "dir": "auto", "placeholder": "What someone types to the agent"}),
    )
    paths = forms.CharField(
        label="Files that it opens, one a line",
        required=False,
        widget=forms.Textarea({"rows": 2, "spellcheck": "false", "placeholder": "src/checkout/cart.ts"}),
    )


# Without this, the Back button would show verdicts from before a memory was edited.
@never_cache
@require_safe
@in_scope
def show(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    asked = {name: value for name in PreviewForm.base_fields if (value := request.GET.get(name))}
    budgets = composing.budgets(actor, scope)
    form = PreviewForm({"budget": budgets["default"], **asked})
    context = {
        "tab": "briefing",
        "form": form,
        # Unbound, because htmx never replaces these fields, so an error shown on one would never clear.
        "inputs": PreviewForm(initial=dict(form.data)),
        "bytes_per_token": limits.BYTES_PER_TOKEN,
        "budgets": budgets,
        "recent": runs.summarize(actor, scope, runs.list_runs(actor, scope)[:RECENT_RUNS]),
        "recall_form": RecallForm(),
    }
    if form.is_valid():
        try:
            context |= _describe(request, actor, scope, **form.cleaned_data)
        except Invalid as refusal:
            add_refusal(form, refusal)
    template = page_or_body(request, "memory/briefing.html")
    response = render_in(request, actor, scope, template, context, 400 if form.errors else 200)
    return replace_url(response, f"{request.path}?{urlencode(asked)}".removesuffix("?"))


# A prompt is accepted only by POST: in a URL it would stay in logs and in the browser's history.
@sensitive_post_parameters()
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@in_scope
def recall(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    form = RecallForm(posted(request))
    context: dict[str, Any] = {"tab": "briefing", "recall_form": form}
    if form.is_valid() and any(form.cleaned_data.values()):
        prompt, paths = form.cleaned_data["prompt"], form.cleaned_data["paths"].splitlines()
        try:
            found, briefed = preview_recall(actor, scope, prompt=prompt, paths=paths)
            context |= {"recall": found, "recalled": recalled(found.plan), "briefed": briefed}
        except Invalid as refusal:
            add_refusal(form, refusal)
    template = page_or_body(request, "memory/recall_preview.html")
    return render_in(request, actor, scope, template, context, 400 if form.errors else 200)


def _describe(
    request: HttpRequest,
    actor: Actor,
    scope: Scope,
    *,
    task: str,
    budget: int | None,
    query: str,
    only: str,
    recall: bool,
) -> dict[str, Any]:
    briefing, material, verdicts = composing.preview(
        actor, scope, budget=budget, task=task, query=query, recall=recall
    )
    plan, relevance = briefing.plan, material.relevance or {}
    rows = [row for row in verdicts.items() if not only or (row[1] is Verdict.SENT) == (only == "in")]
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    return {
        "briefing": briefing,
        "plan": plan,
        "spending": [(part, tokens(size)) for part, size in spending(plan)],
        "cut_files": [excerpt for excerpt in plan.documents if excerpt.is_cut],
        "warnings": composing.budget_warnings(actor, scope),
        "shell_url": shlex.quote(absolute_url(request, _api_path(scope, plan.budget, task, recall))),
        "page": page,
        "rows": [
            (entry, verdict, material.marks.get(entry.id), relevance.get(entry.id)) for entry, verdict in page
        ],
        "task_finds_nothing": task and not relevance,
    }


def _api_path(scope: Scope, budget: int, task: str, recall: bool) -> str:
    assert scope.project, "the organization's scope has no briefing"
    options = {"format": "markdown"}
    if budget != scope.briefing_budget:
        options["budget"] = str(budget)
    if task:
        options["task"] = task
    if recall:
        options["recall"] = "true"
    return f"/api/v1/projects/{scope.project.short_id}/briefing?{urlencode(options)}"
