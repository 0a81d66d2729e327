"""The forms and views that add and edit a memory. The forms only parse; the core checks the values."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from accounts.actor import Actor
from accounts.web.pages import WriteForm, htmx, posted, render_page, submit
from memory.common.expiry import written
from memory.common.globs import clean_patterns
from memory.common.limits import CONTENT_CHARS, TITLE_CHARS
from memory.common.refusals import Forbidden, Invalid, NotFound, SecretFound
from memory.common.vocabulary import Category, Importance, Status
from memory.core.access import Need, allows, require
from memory.core.memories import editing
from memory.core.memories.fields import as_text, fields_of
from memory.core.memories.history import find_memory
from memory.core.memories.reading import get_memory, look_alikes
from memory.models import Memory, Scope
from memory.web.feedback import approval_costs, toast, what_was_added, with_effects


class ScreenedForm(WriteForm):
    """A form whose text is checked for secrets. Its override checkbox appears only once one is found."""

    not_secret = forms.BooleanField(
        label="This is not a secret",
        required=False,
        help_text="Agents will read it, and the same value will pass anywhere in this organization.",
        template_name="forms/not_secret.html",
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.label_suffix = ""
        self.order_fields([name for name in self.fields if name != "not_secret"])

    @property
    def suspected(self) -> bool:
        return isinstance(self.refusal, SecretFound) or bool(self["not_secret"].value())


class PatternsField(forms.Field):
    """Patterns, one on each line. If the field is not posted, the memory's patterns stay unchanged."""

    def prepare_value(self, value: str | Sequence[str] | None) -> str:
        return as_text(value or "")

    def to_python(self, value: str | None) -> list[str] | None:
        return None if value is None else value.splitlines()


class ExpiryField(forms.Field):
    """Plain text, since a browser's time input has no time zone. If not posted, the expiry is unchanged."""

    def prepare_value(self, value: str | datetime | None) -> str | None:
        return written(value) if isinstance(value, datetime) else value


class MemoryForm(ScreenedForm):
    categories = list(Category)

    category = forms.CharField(
        initial=Category.PROJECT.value,
        help_text=Category.PROJECT.wording.purpose,
        widget=forms.Select(choices=[(category.value, category.wording.label) for category in Category]),
    )
    importance = forms.CharField(
        initial=Importance.MEDIUM.value,
        help_text="High if every run needs it. High is never pruned.",
        widget=forms.Select(choices=[(importance.value, importance.title()) for importance in Importance]),
    )
    title = forms.CharField(
        strip=False,
        widget=forms.TextInput(
            {"data-limit": TITLE_CHARS, "autofocus": True, "placeholder": "Checkout needs a saved address"}
        ),
    )
    content = forms.CharField(
        strip=False,
        help_text="One concrete fact. No passwords, tokens or other secrets.",
        widget=forms.Textarea(
            {
                "data-limit": CONTENT_CHARS,
                "rows": 4,
                "placeholder": "The Pay button stays disabled until an address is saved under /account.",
            }
        ),
    )
    paths = PatternsField(
        required=False,
        help_text="The files it applies to, one pattern a line, as in .gitignore. Empty means everywhere.",
        widget=forms.Textarea(
            {"rows": 2, "spellcheck": "false", "placeholder": "src/checkout/**/*.{ts,vue}"}
        ),
    )
    commands = PatternsField(
        required=False,
        help_text="An agent that runs one is stopped once and shown this memory. One a line; * is any text.",
        widget=forms.Textarea({"rows": 2, "spellcheck": "false", "placeholder": "git push --force"}),
    )
    expires_at = ExpiryField(
        label="Expires",
        required=False,
        help_text="Its last day, in UTC, or a time such as 2031-03-14 17:00+01:00. Empty means never.",
        widget=forms.TextInput({"spellcheck": "false", "placeholder": "YYYY-MM-DD"}),
    )


class AddForm(MemoryForm):
    # The id of a similar memory to replace. Only the Replace button beside that memory sends it.
    replaces = forms.CharField(required=False, widget=forms.HiddenInput)


class EditForm(MemoryForm):
    version = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, data: Any, memory: Memory, **options: Any) -> None:
        super().__init__(data, initial={**fields_of(memory), "version": memory.version}, **options)


class PathsForm(ScreenedForm):
    paths = MemoryForm.base_fields["paths"]


def memory_here(actor: Actor, scope: Scope, ref: str) -> Memory:
    """Find the memory that a page was showing. If it has left this scope since, say what happened to it."""
    with suppress(NotFound):
        return get_memory(actor, scope, ref, inherited=True)
    try:
        moved = find_memory(actor, ref)
    except NotFound:
        raise NotFound("Nothing was changed: this memory has been erased, or never was here.") from None
    raise NotFound(f"Nothing was changed: this memory is now in the project “{moved.scope}”. Open it there.")


def approval_field(actor: Actor, notes: Sequence[Memory]) -> forms.Field:
    choices = [(level.value, f"{level.title()}: {cost}") for level, cost in approval_costs(actor, notes)]
    return forms.CharField(initial=Importance.MEDIUM.value, widget=forms.RadioSelect(choices=choices))


def render_tab_form(request: HttpRequest, name: str, status: int = 0, **context: Any) -> HttpResponse:
    """Render only the form if htmx sent the request, and otherwise a full page around it."""
    template = f"memory/tab/{name}.html"
    if htmx(request):
        return render_page(request, template, status, **context)
    return render_page(
        request, "memory/tab/form_page.html", status, tab="memory", form_template=template, **context
    )


def add(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    require(actor, scope, Need.WRITE)

    def save(replaces: str, **values: Any) -> HttpResponse:
        replaced = get_memory(actor, scope, replaces, inherited=True) if replaces else None
        outcome = editing.create_memory(actor, scope, replaces=replaced, **values)
        text = what_was_added(outcome)
        next_form = AddForm(initial={"category": outcome.memory.category})
        return toast(request, text, outcome.undoable, template="memory/tab/add.html", form=next_form)

    form = AddForm(posted(request))
    return submit(form, save) or render_tab_form(request, "add", form=form)


def alike(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    """List memories similar to the one being typed. This is a POST so that the text stays out of logs."""
    require(actor, scope, Need.WRITE)
    title, content = (request.POST.get(name, "").strip() for name in ("title", "content"))
    found = []
    # Ignore an invalid pattern, since the user may still be typing it. Saving will report it.
    with suppress(Invalid):
        paths = clean_patterns(request.POST.get("paths", "").splitlines())
        found = (
            look_alikes(actor, scope, title[:TITLE_CHARS], content[:CONTENT_CHARS], paths) if content else []
        )
    return render_page(request, "memory/tab/look_alikes.html", look_alikes=found)


def edit(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    memory = memory_here(actor, scope, ref)
    if memory.scope != scope and not allows(actor, memory.scope, Need.WRITE):
        raise Forbidden(f"“{memory.title}” is now the organization’s memory, so only an admin can edit it.")
    require(actor, memory.scope, Need.WRITE)

    def save(**values: Any) -> HttpResponse:
        outcome = editing.edit_memory(actor, memory, **values)
        if outcome.memory.version == values["version"]:
            return toast(request, f"“{memory.title}” is unchanged.")
        text = f"Saved “{outcome.memory.title}”."
        if outcome.memory.status == Status.ARCHIVED:
            text += " It has been archived, so agents do not get it."
        return toast(request, with_effects(text, outcome), outcome.batch)

    form = EditForm(posted(request), memory, auto_id=f"edit-{memory.id.hex}-%s")
    return submit(form, save) or render_tab_form(request, "edit", form=form, memory=memory)
