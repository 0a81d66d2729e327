"""The file editor. A page calls `edit_file`, includes `memory/editor.html` and loads `editor_head.html`."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from accounts.actor import Actor
from accounts.refusals import Invalid, SecretFound, StaleEdit
from memory.core import files
from memory.core.access import Need, allows
from memory.core.briefings import budget_warnings
from memory.models import Scope
from memory.rules import limits
from memory.web.doors import render_in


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
    *,
    limit: int = limits.ALWAYS_LOADED_CHARS,
) -> HttpResponse:
    """Shows the file, or saves it. htmx gets only the outcome, so the text area is never replaced."""
    file = files.get_file(actor, scope, path)
    editor: dict[str, Any] = {
        "file": file,
        "text": file.content,
        "version": file.version,
        "limit": limit,
        "bytes_per_token": limits.BYTES_PER_TOKEN,
        "writable": allows(actor, scope, Need.WRITE),
    }
    if request.method == "POST":
        editor |= _save(request, actor, scope, path)
        if request.headers.get("HX-Request"):
            template = "memory/editor_reply.html"
    else:
        editor["warnings"] = budget_warnings(actor, scope)
    status = editor["refusal"].status if "refusal" in editor else 200
    return render_in(request, actor, scope, template, {**context, "editor": editor}, status)


def _save(request: HttpRequest, actor: Actor, scope: Scope, path: str) -> dict[str, Any]:
    controls = _Controls(request.POST)
    if not controls.is_valid() or "content" not in request.POST:
        raise Invalid("The form came without its text or version. Copy your text, then reload the page.")
    text = request.POST.get("content", "")
    try:
        written = files.write_file(actor, scope, path, content=text, **controls.cleaned_data)
    except StaleEdit as refusal:
        # Both texts are on show from here on, so the next save is a choice.
        return {"refusal": refusal, "text": text, "version": refusal.version}
    except (Invalid, SecretFound) as refusal:
        return {"refusal": refusal, "text": text, "version": controls.cleaned_data["version"]}
    file = written.file
    return {"file": file, "text": file.content, "version": file.version, "warnings": written.warnings}
