"""The Findings pages. Each passes the list's query string on, so that the user returns to the same list."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.text import Truncator

from accounts.actor import Actor
from accounts.web.pages import paginate, posted, render_page, submit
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
from memory.web.scopes import scope_url, url_here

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


def tab(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    status = request.GET.get("status") or reports.LIVE
    matches = reports.list_findings(actor, scope, status=status)
    page = paginate(request, matches, PAGE_SIZE)
    readings = map(reports.reader(actor, scope), page)
    rows = [(reading, reading.source and _place_url(scope, reading.source)) for reading in readings]
    return _render(
        request, "tab", views=_VIEWS, view=status, page=page, rows=rows, least_quote=LEAST_QUOTE_CHARS
    )


def _place_url(scope: Scope, place: Place) -> str:
    if place.memory:
        return scope_url(scope, "memory", ref=place.memory.id)
    if place.organization:
        return reverse("memory:instructions", kwargs={"org": scope.organization.short_id})
    return f"{scope_url(scope, 'file', path=place.path)}?line={place.line}"


def report(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    def save(**values: Any) -> HttpResponse:
        reported = reports.report_finding(actor, scope, **values)
        return _back_to_list(request, reports.what_became_of(reported))

    form = FindingForm(posted(request))
    return submit(form, save) or _render(request, "report", form=form)


def decide(request: HttpRequest, actor: Actor, scope: Scope, ref: str, next_page: str = "") -> HttpResponse:
    """Set a finding's status. With `next_page`, go on to the form that saves the answer for agents."""
    status, shown = (request.POST.get(name, "") for name in ("status", "shown-status"))
    try:
        reading = reports.decide_finding(actor, scope, ref, status=status, shown=shown)
    except Overtaken as refusal:
        return _back_to_list(request, refusal.message, messages.ERROR)
    for memory in reading.archived:
        messages.success(request, f"Archived the Correction “{memory.title}”, which said that it was no bug.")
    if next_page:
        return redirect(scope_url(scope, next_page, ref=ref) + _query(request))
    state = "a question again" if reading.status == FindingStatus.QUESTION else reading.status
    return _back_to_list(request, f"“{reading.finding.title}” is {state}.")


def save_correction(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    finding = reports.get_finding(actor, scope, ref)
    is_intended = finding.status == FindingStatus.DISMISSED
    if not is_intended and request.method != "POST":
        return _back_to_list(request, _NOT_INTENDED, messages.ERROR)

    def save(**values: Any) -> HttpResponse:
        if not is_intended:
            raise Invalid(_NOT_INTENDED)
        outcome = editing.create_memory(actor, scope, **values)
        lead = "Already saved as" if outcome.duplicate else "Saved the memory"
        return _back_to_list(request, with_effects(f"{lead} “{outcome.memory.title}”.", outcome))

    title, content = drafted_correction(finding.title)
    draft = {
        "category": Category.FEEDBACK.value,
        "title": Truncator(title).chars(TITLE_CHARS),
        "content": content,
    }
    form = MemoryForm(posted(request), initial=draft)
    form.fields["category"].help_text = ""
    return submit(form, save) or _render(request, "correction", form=form, finding=finding)


def add_rule(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    finding = reports.get_finding(actor, scope, ref)

    def save(**values: Any) -> HttpResponse:
        if finding.status == FindingStatus.DISMISSED:
            raise Invalid("This finding has been dismissed, so its rule was not added. Reopen it first.")
        if not (written := knowledge.add_rule(actor, scope, **values)):
            return _back_to_list(request, "The rule is already in Agent instructions.")
        return _back_to_list(request, " ".join(["Added the rule to Agent instructions.", *written.warnings]))

    form = RuleForm(posted(request), initial={"content": finding.rule})
    return submit(form, save) or _render(request, "rule", form=form, finding=finding)


def delete(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    offer_undo(request, "Deleted the finding.", reports.delete_finding(actor, scope, ref))
    return _back_to_list(request)


def erase(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    require(actor, scope, Need.ADMINISTER)
    if request.method != "POST":
        return _render(request, "erase", finding=reports.get_finding(actor, scope, ref))
    reports.erase_finding(actor, scope, ref)
    return _back_to_list(request, "Erased the finding.")


def _render(request: HttpRequest, name: str, **context: Any) -> HttpResponse:
    return render_page(
        request, f"memory/findings/{name}.html", tab="findings", query=_query(request), **context
    )


def _back_to_list(request: HttpRequest, text: str = "", level: int = messages.SUCCESS) -> HttpResponse:
    if text:
        messages.add_message(request, level, text)
    return redirect(url_here(request, "findings") + _query(request))


def _query(request: HttpRequest) -> str:
    return f"?{request.GET.urlencode()}" if request.GET else ""
