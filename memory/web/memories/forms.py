"""The Memory tab's forms only parse. Lengths and rules are checked by the core."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from accounts.actor import Actor
from memory.core.memories.usage import Usage
from memory.models import Scope
from memory.rules.limits import CONTENT_CHARS, TITLE_CHARS
from memory.rules.vocabulary import Category, Importance
from memory.web.scopes import render_in


class MemoryForm(forms.Form):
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
    not_secret = forms.BooleanField(
        label="This is not a secret",
        required=False,
        help_text="Agents will read it, and the same value will pass anywhere in this organization.",
    )


class AddForm(MemoryForm):
    # Never drawn: a look-alike's button sends it.
    replaces = forms.CharField(required=False)


class EditForm(MemoryForm):
    version = forms.IntegerField(widget=forms.HiddenInput)


class ApproveForm(forms.Form):
    importance = forms.CharField(initial=Importance.MEDIUM.value)

    def __init__(self, data: Any, *, usage: Usage, **options: Any) -> None:
        super().__init__(data, **options)
        choices = [(level.value, f"{level.title()}: {_cost(usage, level)}") for level in Importance]
        self.fields["importance"].widget = forms.RadioSelect(choices=choices)


def _cost(usage: Usage, importance: Importance) -> str:
    if pruned := usage.would_prune(importance):
        return f"prunes “{pruned.title}”"
    return "no room, since nothing gives way to it" if usage.full else "takes a free slot"


def render_tab_form(
    request: HttpRequest, actor: Actor, scope: Scope, name: str, status: int = 200, **context: Any
) -> HttpResponse:
    """The form alone for htmx, and otherwise on a page of its own."""
    template = f"memory/tab/{name}.html"
    if request.headers.get("HX-Request"):
        return render_in(request, actor, scope, template, context, status)
    context |= {"tab": "memory", "form_template": template}
    return render_in(request, actor, scope, "memory/tab/form_page.html", context, status)
