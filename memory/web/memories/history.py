"""The page of one memory: its versions, flags, status changes and runs, and the actions on it."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django_htmx.http import HttpResponseClientRedirect

from accounts.actor import Actor
from accounts.web.pages import htmx, paginate, posted, render_page, submit
from memory.common.expiry import written
from memory.common.limits import CONTENT_CHARS
from memory.common.refusals import Invalid, NotFound
from memory.common.vocabulary import Source, Status
from memory.core.access import Need, all_scopes, allows, organization_scope, project_scope
from memory.core.files.diffs import Diff, diff_lines
from memory.core.memories import editing, history
from memory.core.memories.fields import VERSIONED, fields_of
from memory.core.memories.reading import list_revisions
from memory.core.review.flags import flag_memory
from memory.core.runs import counting, runs
from memory.core.visibility import marks_in
from memory.models import Action, Event, Memory, Revision, Scope
from memory.web.activity import VERBS
from memory.web.confirmations import confirm_pruning
from memory.web.feedback import toast, with_effects
from memory.web.memories.editing import ScreenedForm
from memory.web.memories.listing import actions_on
from memory.web.scopes import scope_url, show_in

PAGE_SIZE = 10


class FlagForm(ScreenedForm):
    reason = forms.CharField(
        label="What is wrong", widget=forms.Textarea({"data-limit": CONTENT_CHARS, "rows": 2})
    )
    correction = forms.CharField(
        label="What it should say",
        required=False,
        help_text="Optional. A reviewer can accept this as the new content.",
        widget=forms.Textarea({"data-limit": CONTENT_CHARS, "rows": 2}),
    )


class CompareForm(forms.Form):
    old = forms.IntegerField(label="Compare version", min_value=1)
    new = forms.IntegerField(label="with version", min_value=1)

    def __init__(self, parameters: QueryDict, memory: Memory) -> None:
        asked = parameters if "old" in parameters or "new" in parameters else None
        super().__init__(asked, initial={"old": 1, "new": memory.version}, label_suffix="")
        for field in self.fields.values():
            field.widget.attrs["max"] = memory.version


@dataclass(frozen=True)
class Version:
    """One version of a memory, and how it differs from an earlier one. The current one is the `Memory`."""

    revision: Memory | Revision
    # (name, old value, new value) for each field that this version changed, except the content.
    fields: list[tuple[str, str, str]]
    diff: Diff


def show(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    memory = history.find_memory(actor, ref)
    if not _shows_in(scope, memory.scope):
        if request.method != "POST":
            return _go_to(request, memory.scope, memory)
        # The memory moved to another project while the user typed the flag, so file the flag there.
        scope = memory.scope
        show_in(request, scope)

    form = FlagForm(posted(request))

    def flag(**values: Any) -> HttpResponse:
        try:
            messages.success(request, flag_memory(actor, scope, ref, **values).message)
        except NotFound as gone:
            raise Invalid("The memory has just been moved or deleted, so the flag was not stored.") from gone
        return _go_to(request, scope, memory)

    if flagged := submit(form, flag):
        return flagged
    manual = memory.source == Source.MANUAL
    may_edit = manual and memory.status != Status.TRASHED and allows(actor, memory.scope, Need.WRITE)
    others = [other for other in all_scopes(actor) if other != memory.scope] if may_edit else []
    actions = actions_on(memory) | {"erase": Need.ADMINISTER}
    return render_page(
        request,
        "memory/history/memory.html",
        tab="memory",
        memory=memory,
        form=form,
        may_edit=may_edit,
        actions=[action for action, need in actions.items() if allows(actor, memory.scope, need)],
        # An organization memory is erased through the organization's URL, even from a project's page.
        erase_url=scope_url(memory.scope, "erase", ref=memory.pk.hex),
        sendings=runs.runs_that_got(actor, memory),
        run_count=counting.runs_by_memory(scope, [memory.pk]).total(),
        most_runs=runs.RUNS_OF_A_MEMORY,
        **_comparison(request, actor, memory),
        targets=[other for other in others if allows(actor, other, Need.WRITE)],
        marks=marks_in(actor, scope, [str(memory.pk)]).get(str(memory.pk)),
        flags=history.open_flags(actor, memory),
        changes=[(_describe_status_change(event), event) for event in history.status_changes(actor, memory)],
        **_versions(request, actor, memory),
    )


def restore_version(
    request: HttpRequest, actor: Actor, scope: Scope, ref: str, version: int, current: int
) -> HttpResponse:
    outcome = history.restore_version(actor, history.find_memory(actor, ref), version, current=current)
    if outcome.memory.version == current:
        return toast(request, f"It already says what version {version} said.")
    text = with_effects(f"Restored version {version}, as version {outcome.memory.version}.", outcome)
    return toast(request, " ".join([text, *outcome.warnings]), outcome.batch)


def move(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    memory = history.find_memory(actor, ref)
    project = request.POST.get("project")
    target = project_scope(actor, project) if project else organization_scope(actor)
    forecast = editing.move(actor, [memory], target, dry_run=True)
    if question := confirm_pruning(request, forecast, "Move"):
        return question
    outcome = editing.move(actor, [memory], target)
    if not outcome.memories:
        return toast(request, f"“{memory.title}” is already in {target}.")
    text = with_effects(f"Moved “{memory.title}” to {target}.", outcome)
    if _shows_in(scope, target):
        return toast(request, text, outcome.batch)
    messages.success(request, f"{text} Undo is under Activity.")
    return _go_to(request, target, memory)


def _shows_in(scope: Scope, home: Scope) -> bool:
    """Whether the pages of `scope` show a memory that belongs to `home`."""
    return home.is_organization or home == scope


def _go_to(request: HttpRequest, scope: Scope, memory: Memory) -> HttpResponse:
    url = scope_url(scope, "memory", ref=memory.pk.hex)
    return HttpResponseClientRedirect(url) if htmx(request) else redirect(url)


def _describe_status_change(event: Event) -> str:
    before, after = event.before or {}, event.after or {}
    moved = before and before["scope"] != after["scope"]
    if event.action == Action.UNDO:
        status = "in the trash" if after["status"] == Status.TRASHED else after["status"]
        return f"Undo: back in {event.scope}" if moved else f"Undo: now {status}"
    return f"Moved to {event.scope}" if moved else VERBS[Action(event.action)]


def _versions(request: HttpRequest, actor: Actor, memory: Memory) -> dict[str, Any]:
    revisions = list_revisions(actor, memory)
    page = paginate(request, revisions, PAGE_SIZE)
    shown: list[Memory | Revision] = [*([] if page.has_previous() else [memory]), *page]
    # Each version is compared with the one before it. For the last one shown, that is on the next page.
    earlier = [*shown[1:], *revisions.filter(version__lt=shown[-1].version)[:1]]
    return {"page": page, "versions": [_version(new, old) for new, old in zip_longest(shown, earlier)]}


def _comparison(request: HttpRequest, actor: Actor, memory: Memory) -> dict[str, Any]:
    form = CompareForm(request.GET, memory)

    def compare(old: int, new: int) -> Version:
        try:
            return _version(history.get_version(actor, memory, new), history.get_version(actor, memory, old))
        except NotFound as missing:
            raise Invalid(missing.message) from missing

    return {"compare_form": form, "comparison": submit(form, compare)}


def _version(new: Memory | Revision, old: Memory | Revision | None) -> Version:
    before, after = _described(old or new), _described(new)
    fields = [(name, before[name], value) for name, value in after.items() if value != before[name]]
    return Version(new, fields, diff_lines(old.content if old else "", new.content))


def _described(revision: Memory | Revision) -> dict[str, Any]:
    values = fields_of(revision, VERSIONED) | {
        "category": revision.get_category_display(),
        "paths": " ".join(revision.paths) or "everywhere",
        "commands": ", ".join(revision.commands) or "none",
        "expires_at": written(revision.expires_at),
    }
    return {name.replace("_", " ").capitalize(): value for name, value in values.items() if name != "content"}
