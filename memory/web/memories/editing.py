"""Adding a memory, and editing one in place."""

from collections.abc import Callable
from typing import Any

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from accounts.actor import Actor
from accounts.refusals import Forbidden, NotFound, Refusal, SecretFound, StaleEdit
from accounts.web.pages import add_refusal, posted
from memory.core.access import Need, require
from memory.core.memories import editing
from memory.core.memories.fields import fields_of
from memory.core.memories.reading import get_memory, look_alikes
from memory.models import Scope
from memory.rules.limits import CONTENT_CHARS, TITLE_CHARS
from memory.web.feedback import with_effects
from memory.web.memories.forms import AddForm, EditForm, render_tab_form
from memory.web.scopes import in_scope, render_in
from memory.web.undo import done


@in_scope
def add(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    require(actor, scope, Need.WRITE)

    def save(replaces: str, **values: Any) -> HttpResponse:
        replaced = get_memory(actor, scope, replaces, inherited=True) if replaces else None
        outcome = editing.create_memory(actor, scope, replaces=replaced, **values)
        memory = outcome.memory
        if outcome.duplicate:
            text = f"Not added: “{memory.title}” already says this, at {memory.importance} importance."
        else:
            text = f"Added “{memory.title}”."
        text = with_effects(text, outcome)
        batch = None if outcome.duplicate and not outcome.superseded else outcome.batch
        next_form = AddForm(initial={"category": memory.category})
        return done(request, scope, text, batch, template="memory/tab/add.html", form=next_form)

    form = AddForm(posted(request))
    result = _attempt(form, save)
    if isinstance(result, HttpResponse):
        return result
    return _show(request, actor, scope, "add", form, result)


@require_POST
@in_scope
def alike(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    """What the add form shows while it is filled in. A POST, which keeps the draft out of logs."""
    require(actor, scope, Need.WRITE)
    title, content = (request.POST.get(name, "").strip() for name in ("title", "content"))
    found = look_alikes(actor, scope, title[:TITLE_CHARS], content[:CONTENT_CHARS]) if content else []
    return render_in(request, actor, scope, "memory/tab/look_alikes.html", {"look_alikes": found})


@in_scope
def edit(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    memory = get_memory(actor, scope, ref, inherited=True)
    require(actor, memory.scope, Need.WRITE)

    def save(**values: Any) -> HttpResponse:
        outcome = editing.edit_memory(actor, memory, **values)
        if outcome.memory.version == values["version"]:
            return done(request, scope, f"“{memory.title}” is unchanged.")
        return done(request, scope, with_effects(f"Saved “{outcome.memory.title}”.", outcome), outcome.batch)

    stored = {**fields_of(memory), "version": memory.version}
    form = EditForm(posted(request), initial=stored, auto_id=f"edit-{memory.id.hex}-%s")
    result = _attempt(form, save)
    if isinstance(result, HttpResponse):
        return result
    stale = result if isinstance(result, StaleEdit) else None
    if stale:
        # The person now sees both texts, so the next save is made from the newer one.
        form.data = {**request.POST.dict(), "version": stale.version}
    return _show(request, actor, scope, "edit", form, result, memory=memory, stale=stale)


def _attempt(form: BaseForm, save: Callable[..., HttpResponse]) -> HttpResponse | Refusal | None:
    """The reply if it was saved. Otherwise the core's refusal, if it got that far."""
    if not form.is_valid():
        return None
    try:
        return save(**form.cleaned_data)
    except (Forbidden, NotFound):
        raise
    except Refusal as refusal:
        add_refusal(form, refusal)
        return refusal


def _show(
    request: HttpRequest,
    actor: Actor,
    scope: Scope,
    name: str,
    form: BaseForm,
    refusal: Refusal | None,
    **context: Any,
) -> HttpResponse:
    status = refusal.status if refusal else 400 if form.errors else 200
    suspected = isinstance(refusal, SecretFound) or form["not_secret"].value()
    return render_tab_form(request, actor, scope, name, status, form=form, suspected=suspected, **context)
