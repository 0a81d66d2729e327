"""The Findings pages. Each passes the list's query string on, so that the user returns to the same list."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.text import Truncator
from django.views.decorators.http import require_POST, require_safe

from accounts.actor import Actor
from accounts.web.pages import posted, submit
from memory.common.limits import CONTENT_CHARS, LEAST_QUOTE_CHARS, TITLE_CHARS
from memory.common.refusals import Invalid, Overtaken
from memory.common.vocabulary import Category, FindingStatus
from memory.core.access import Need, require
from memory.core.files import knowledge
from memory.core.findings import reports
from memory.core.findings.places import Place
from memory.core.findings.quotes import drafted_correction
from memory.core.memories import editing
from memory.models import Scope
from memory.web.feedback import offer_undo, with_effects
from memory.web.memories.editing import MemoryForm, ScreenedForm
from memory.web.scopes import in_scope, render_in, scope_url

PAGE_SIZE = 50
_NOT_INTENDED = "This finding is not dismissed now, so a Correction would contradict its answer."

_VIEWS = {
    reports.LIVE: "Live",
    FindingStatus.OPEN: "Open",
    FindingStatus.QUESTION: "Questions",
    FindingStatus.RESOLVED: "Resolved",
    FindingStatus.DISMISSED: "Dismissed",
}


class FindingForm(ScreenedForm):
    title = forms.CharField(widget=forms.TextInput({"data-limit": TITLE_CHARS, "autofocus": True}))
    detail = forms.CharField(
        help_text="What you did, what happened and what should have.",
        widget=forms.Textarea({"data-limit": CONTENT_CHARS, "rows": 5}),
    )
    rule = forms.CharField(
        label="The rule that it breaks",
        required=False,
        help_text=f"Optional. Quote it word for word, in {LEAST_QUOTE_CHARS} characters or more.",
        widget=forms.Textarea({"data-limit": CONTENT_CHARS, "rows": 2}),
    )


class RuleForm(ScreenedForm):
    content = forms.CharField(label="Rule", widget=forms.Textarea({"rows": 3, "autofocus": True}))


@require_safe
@in_scope
def tab(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    status = request.GET.get("status") or reports.LIVE
    matches = reports.list_findings(actor, scope, status=status)
    page = Paginator(matches, PAGE_SIZE).get_page(request.GET.get("page"))
    readings = map(reports.reader(actor, scope), page)
    rows = [(reading, reading.source and _place_url(scope, reading.source)) for reading in readings]
    context = {"views": _VIEWS, "view": status, "page": page, "rows": rows, "least_quote": LEAST_QUOTE_CHARS}
    return _render(request, actor, scope, "tab", **context)


def _place_url(scope: Scope, place: Place) -> str:
    if place.memory:
        return scope_url(scope, "memory", ref=place.memory.id)
    if place.organization:
        return reverse("memory:instructions", kwargs={"org": scope.organization.short_id})
    return f"{scope_url(scope, 'file', path=place.path)}?line={place.line}"


@in_scope
def report(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    def save(**values: Any) -> HttpResponse:
        reported = reports.report_finding(actor, scope, **values)
        return _back_to_list(request, scope, reports.what_became_of(reported))

    form = FindingForm(posted(request))
    return submit(form, save) or _render(request, actor, scope, "report", form=form)


@require_POST
@in_scope
def decide(request: HttpRequest, actor: Actor, scope: Scope, ref: str, next_page: str = "") -> HttpResponse:
    """Set a finding's status. With `next_page`, go on to the form that saves the answer for agents."""
    status, shown = (request.POST.get(name, "") for name in ("status", "shown-status"))
    try:
        reading = reports.decide_finding(actor, scope, ref, status=status, shown=shown)
    except Overtaken as refusal:
        return _back_to_list(request, scope, refusal.message, messages.ERROR)
    for memory in reading.archived:
        messages.success(request, f"Archived the Correction “{memory.title}”, which said that it was no bug.")
    if next_page:
        return redirect(scope_url(scope, next_page, ref=ref) + _query(request))
    state = "a question again" if reading.status == FindingStatus.QUESTION else reading.status
    return _back_to_list(request, scope, f"“{reading.finding.title}” is {state}.")


@in_scope
def save_correction(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    finding = reports.get_finding(actor, scope, ref)
    is_intended = finding.status == FindingStatus.DISMISSED
    if not is_intended and request.method != "POST":
        return _back_to_list(request, scope, _NOT_INTENDED, messages.ERROR)

    def save(**values: Any) -> HttpResponse:
        if not is_intended:
            raise Invalid(_NOT_INTENDED)
        outcome = editing.create_memory(actor, scope, **values)
        lead = "Already saved as" if outcome.duplicate else "Saved the memory"
        return _back_to_list(request, scope, with_effects(f"{lead} “{outcome.memory.title}”.", outcome))

    title, content = drafted_correction(finding.title)
    draft = {
        "category": Category.FEEDBACK.value,
        "title": Truncator(title).chars(TITLE_CHARS),
        "content": content,
    }
    form = MemoryForm(posted(request), initial=draft)
    form.fields["category"].help_text = ""
    return submit(form, save) or _render(request, actor, scope, "correction", form=form, finding=finding)


@in_scope
def add_rule(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    finding = reports.get_finding(actor, scope, ref)

    def save(**values: Any) -> HttpResponse:
        if finding.status == FindingStatus.DISMISSED:
            raise Invalid("This finding has been dismissed, so its rule was not added. Reopen it first.")
        if not (written := knowledge.add_rule(actor, scope, **values)):
            return _back_to_list(request, scope, "The rule is already in Agent instructions.")
        return _back_to_list(
            request, scope, " ".join(["Added the rule to Agent instructions.", *written.warnings])
        )

    form = RuleForm(posted(request), initial={"content": finding.rule})
    return submit(form, save) or _render(request, actor, scope, "rule", form=form, finding=finding)


@require_POST
@in_scope
def delete(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    offer_undo(request, scope, "Deleted the finding.", reports.delete_finding(actor, scope, ref))
    return _back_to_list(request, scope)


@in_scope
def erase(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    require(actor, scope, Need.ADMINISTER)
    if request.method != "POST":
        return _render(request, actor, scope, "erase", finding=reports.get_finding(actor, scope, ref))
    reports.erase_finding(actor, scope, ref)
    return _back_to_list(request, scope, "Erased the finding.")


def _render(request: HttpRequest, actor: Actor, scope: Scope, name: str, **context: Any) -> HttpResponse:
    context |= {"tab": "findings", "query": _query(request)}
    return render_in(request, actor, scope, f"memory/findings/{name}.html", context)


def _back_to_list(
    request: HttpRequest, scope: Scope, text: str = "", level: int = messages.SUCCESS
) -> HttpResponse:
    if text:
        messages.add_message(request, level, text)
    return redirect(scope_url(scope, "findings") + _query(request))


def _query(request: HttpRequest) -> str:
    return f"?{request.GET.urlencode()}" if request.GET else ""
