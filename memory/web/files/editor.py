"""The file editor. A page calls `edit_file`, includes `memory/editor.html` and loads `editor_head.html`."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from accounts.actor import Actor
from accounts.web.pages import htmx
from memory.common import limits
from memory.common.knowledge_paths import ALLOWANCES, Kind
from memory.common.refusals import Invalid, LimitReached, SecretFound, StaleEdit, TooLarge
from memory.core.briefing.composing import budget_warnings
from memory.core.files import knowledge
from memory.models import Scope
from memory.web.scopes import render_in


class _Controls(forms.Form):
    version = forms.IntegerField(min_value=0)
    not_secret = forms.BooleanField(required=False)


def edit_file(
    request: HttpRequest,
    actor: Actor,
    scope: Scope,
    path: str,
    template: str,
    context: Mapping[str, Any],
) -> HttpResponse:
    """Shows the file, or saves it. htmx gets only the outcome, so the text area is never replaced."""
    file = knowledge.get_file(actor, scope, path, or_new=True)
    always_loaded = file.kind == Kind.ALWAYS_LOADED
    editor: dict[str, Any] = {
        "file": file,
        "text": file.content,
        "version": file.version,
        "always_loaded": always_loaded,
        "limit": limits.ALWAYS_LOADED_CHARS if always_loaded else ALLOWANCES[file.kind].size,
        "bytes_per_token": limits.BYTES_PER_TOKEN,
        "writable": knowledge.may_write(actor, scope, file.kind),
    }
    if request.method == "POST":
        editor |= _save(request, actor, scope, path)
        if htmx(request):
            template = "memory/editor_reply.html"
    elif always_loaded:
        editor["warnings"] = budget_warnings(actor, scope)
    status = editor["refusal"].status if "refusal" in editor else 200
    return render_in(request, actor, scope, template, {**context, "editor": editor}, status)


def _save(request: HttpRequest, actor: Actor, scope: Scope, path: str) -> dict[str, Any]:
    controls = _Controls(request.POST)
    # A document can be larger than Django lets a form field be, so the page sends it as a file.
    upload = request.FILES.get("content")
    text = (
        upload.read(limits.UPLOAD_BYTES).decode(errors="replace") if upload else request.POST.get("content")
    )
    if not controls.is_valid() or text is None:
        raise Invalid("The form came without its text or version. Copy your text, then reload the page.")
    try:
        written = knowledge.write_file(actor, scope, path, content=text, **controls.cleaned_data)
    except StaleEdit as refusal:
        # Both texts are on show from here on, so the next save is a choice.
        return {"refusal": refusal, "text": text, "version": refusal.version}
    except (Invalid, LimitReached, SecretFound, TooLarge) as refusal:
        return {"refusal": refusal, "text": text, "version": controls.cleaned_data["version"]}
    file = written.file
    return {"file": file, "text": file.content, "version": file.version, "warnings": written.warnings}
