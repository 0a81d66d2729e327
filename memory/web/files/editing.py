"""Editing a file, and naming a new one."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.actor import Actor
from accounts.web.pages import posted
from memory.common import knowledge_paths
from memory.core.files import knowledge
from memory.core.files.file_trash import list_trashed_files
from memory.models import Scope
from memory.web.files.editor import edit_file
from memory.web.files.viewing import about
from memory.web.scopes import in_scope, render_in, scope_url


class NewFileForm(forms.Form):
    name = forms.CharField(
        help_text="Such as checkout, for notes/checkout.md. The names api and ui give api.md and ui.md.",
        widget=forms.TextInput({"autofocus": True}),
    )

    def clean_name(self) -> str:
        """Returns the file's path."""
        name = "-".join(self.cleaned_data["name"].split()).removesuffix(".md")
        for path in (f"{name}.md", f"notes/{name}.md"):
            if knowledge_paths.kind_of(path) == knowledge_paths.Kind.NOTES:
                return path
        raise forms.ValidationError(knowledge_paths.NAME_RULE)


@in_scope
def new_file(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    form = NewFileForm(posted(request))
    if form.is_valid():
        return redirect(scope_url(scope, "edit-file", path=form.cleaned_data["name"]))
    context = {"tab": "knowledge", "form": form}
    status = 400 if form.errors else 200
    return render_in(request, actor, scope, "memory/knowledge/new_file.html", context, status)


@in_scope
def edit(request: HttpRequest, actor: Actor, scope: Scope, path: str) -> HttpResponse:
    if request.method != "POST" and not knowledge.may_write(actor, scope, knowledge.kind_at(scope, path)):
        return redirect(scope_url(scope, "file", path=path))
    context = {**about(actor, scope, path), "label": path, "placeholder": "Write in Markdown."}
    context["in_trash"] = list_trashed_files(actor, scope).filter(path=path).exists()
    return edit_file(request, actor, scope, path, "memory/knowledge/edit.html", context)
