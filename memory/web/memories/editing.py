"""Adding a memory, and editing one in place."""

from contextlib import suppress
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from accounts.actor import Actor
from accounts.web.pages import posted, submit
from memory.common.globs import clean_patterns
from memory.common.limits import CONTENT_CHARS, TITLE_CHARS
from memory.common.refusals import Invalid
from memory.core.access import Need, require
from memory.core.memories import editing
from memory.core.memories.reading import get_memory, look_alikes
from memory.models import Scope
from memory.web.feedback import what_was_added, with_effects
from memory.web.memories.forms import AddForm, EditForm, render_tab_form
from memory.web.scopes import in_scope, render_in
from memory.web.undo import done


@in_scope
def add(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    require(actor, scope, Need.WRITE)

    def save(replaces: str, **values: Any) -> HttpResponse:
        replaced = get_memory(actor, scope, replaces, inherited=True) if replaces else None
        outcome = editing.create_memory(actor, scope, replaces=replaced, **values)
        text = what_was_added(outcome)
        next_form = AddForm(initial={"category": outcome.memory.category})
        return done(request, scope, text, outcome.undoable, template="memory/tab/add.html", form=next_form)

    form = AddForm(posted(request))
    return submit(form, save) or render_tab_form(request, actor, scope, "add", form.status, form=form)


@require_POST
@in_scope
def alike(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    """What the add form shows while it is filled in. A POST, which keeps the draft out of logs."""
    require(actor, scope, Need.WRITE)
    title, content = (request.POST.get(name, "").strip() for name in ("title", "content"))
    found = []
    # Saving says what is wrong with a pattern. Here it may be only half typed.
    with suppress(Invalid):
        paths = clean_patterns(request.POST.get("paths", "").splitlines())
        found = (
            look_alikes(actor, scope, title[:TITLE_CHARS], content[:CONTENT_CHARS], paths) if content else []
        )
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

    form = EditForm(posted(request), memory, auto_id=f"edit-{memory.id.hex}-%s")
    saved = submit(form, save)
    return saved or render_tab_form(request, actor, scope, "edit", form.status, form=form, memory=memory)
