"""The organization's list of projects, the form for a new project, and the Settings pages."""

from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts import keys
from accounts.actor import Actor
from accounts.projects import visible_projects
from accounts.web.pages import paginate, posted, render_page, server_url, submit
from memory.common import limits
from memory.common.client_package import wheel_url
from memory.common.rights import Right
from memory.common.vocabulary import Language
from memory.core.access import Need, allows, project_scopes, require
from memory.core.findings.reports import waiting_findings
from memory.core.memories import shared_facts
from memory.core.memories.slots import usage_by_project
from memory.core.review.tally import organization_tally
from memory.core.search.meaning import backlog
from memory.core.settings import LABELS, SETTINGS, configure, create_project
from memory.models import Scope
from memory.web.confirmations import confirm_pruning
from memory.web.feedback import toast, with_effects
from memory.web.scopes import scope_url

PAGE_SIZE = 25


def overview(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    page = paginate(request, visible_projects(actor), PAGE_SIZE)
    context: dict[str, Any] = {
        "tab": "projects",
        "page": page,
        "usages": usage_by_project(actor, project_scopes(actor, list(page))),
        "facts": shared_facts.shared_facts(actor),
        "may_share": allows(actor, scope, Need.WRITE),
    }
    # An invitation leads here, so a person who has no key yet is shown how to connect.
    if page and not keys.visible_keys(actor).filter(maker=actor.user).exists():
        address = server_url(request)
        context |= {"wheel_url": wheel_url(address), "address": address}
    return render_page(request, "memory/overview.html", **context)


def waiting(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    """Count what waits in each project. This loads after the page, because it may have to build indexes."""
    scopes = project_scopes(actor, list(paginate(request, visible_projects(actor), PAGE_SIZE)))
    items, findings = organization_tally(actor).by_scope, waiting_findings(actor, scope)
    counts = [(each, items[each.pk] + findings[each.pk]) for each in scopes]
    return render_page(request, "memory/overview.html#waiting", counts=counts)


def share(request: HttpRequest, actor: Actor, scope: Scope, fact: str) -> HttpResponse:
    if question := confirm_pruning(request, shared_facts.share(actor, fact, dry_run=True), "Move"):
        return question
    outcome = shared_facts.share(actor, fact)
    title, count = outcome.memory.title, len(outcome.superseded)
    lead = f"The organization already has “{title}”" if outcome.duplicate else f"Moved “{title}” to {scope}"
    text = f"{lead}. Archived {count:,} {'copy' if count == 1 else 'copies'} as superseded."
    return toast(request, with_effects(text, replace(outcome, superseded=[])), outcome.batch)


class ProjectForm(forms.Form):
    name = forms.CharField()
    url = forms.CharField(
        label="URL",
        required=False,
        help_text="Optional. Where the product runs.",
        widget=forms.TextInput({"inputmode": "url", "placeholder": "https://staging.example.com"}),
    )
    description = forms.CharField(
        required=False,
        help_text="Optional. What agents should know belongs in the Instructions tab.",
        widget=forms.Textarea({"rows": 3}),
    )


class SlotsForm(forms.Form):
    max_memories = forms.IntegerField(
        label=LABELS["max_memories"],
        help_text=f"The most active memories, from {limits.LEAST_SLOTS} to {limits.MOST_SLOTS:,}. "
        "Archived memories and learned notes take no slot.",
    )


class ProjectSettingsForm(SlotsForm, ProjectForm):
    hold_learned = forms.BooleanField(
        label=LABELS["hold_learned"],
        required=False,
        help_text="What an agent learns always waits for a reviewer before it reaches the team. "
        "With this on, it does not reach its author’s own agents either.",
    )
    briefing_budget = forms.IntegerField(
        help_text="In tokens, for agents that ask for no other size. "
        f"A token is estimated as {limits.BYTES_PER_TOKEN} bytes of UTF-8."
    )
    review_after_days = forms.IntegerField(help_text="How long a memory may go unchecked.")
    language = forms.ChoiceField(
        choices=[(language.value, language.title()) for language in Language],
        required=False,
        help_text="Search and recall find a word’s other forms in this language, and always in English.",
    )

    def clean_language(self) -> str:
        """Keep the current language if the form was sent without one."""
        return str(self.cleaned_data["language"] or self.initial["language"])


def new_project(request: HttpRequest, actor: Actor, organization: Scope) -> HttpResponse:
    def create(name: str, **details: str) -> HttpResponse:
        scope = create_project(actor, name=name, **details)
        messages.success(request, f"Created {scope}.")
        return redirect(scope_url(scope, "list"))

    actor.require(Right.MANAGE_PROJECTS)
    form = ProjectForm(posted(request))
    form.fields["name"].widget.attrs["autofocus"] = True
    return submit(form, create) or render_page(request, "memory/new_project.html", form=form, tab="projects")


def edit_settings(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    def save(**values: Any) -> HttpResponse:
        configure(actor, scope, seen=form.initial, **values)
        messages.success(request, "Settings saved.")
        return redirect(request.path)

    if request.method == "POST":
        require(actor, scope, Need.CONFIGURE)
    form_class = SlotsForm if scope.is_organization else ProjectSettingsForm
    initial = {
        name: getattr(scope if name in SETTINGS else scope.project, name) for name in form_class.base_fields
    }
    form = form_class(posted(request), initial=initial)
    writable = allows(actor, scope, Need.CONFIGURE)
    for field in form.fields.values():
        field.disabled = not writable
    semantic = backlog.progress(actor, scope)
    return submit(form, save) or render_page(
        request, "memory/settings.html", tab="settings", form=form, writable=writable, semantic=semantic
    )


def semantic_status(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    return render_page(request, "memory/semantic_search.html#status", semantic=backlog.progress(actor, scope))
