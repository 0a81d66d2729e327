"""The pages that change knowledge files: the editor, uploads, the trash and erasing."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django_htmx.http import HttpResponseClientRedirect

from accounts.actor import Actor
from accounts.web.pages import htmx, posted, render_page
from memory.common import knowledge_paths, limits
from memory.common.knowledge_paths import ALLOWANCES, Kind
from memory.common.limits import UPLOAD_BYTES
from memory.common.refusals import Invalid, LimitReached, Refusal, SecretFound, StaleEdit, TooLarge
from memory.core.access import organization_scope
from memory.core.briefing.composing import budget_warnings
from memory.core.files import code_maps, knowledge
from memory.core.files.documents import upload_document
from memory.core.files.knowledge import get_file, list_trashed_files
from memory.core.memories import erasing
from memory.core.memories.erasing import copies_of_file
from memory.models import Scope
from memory.web.confirmations import chosen_copies, erasure_question
from memory.web.feedback import offer_undo, toast
from memory.web.files.viewing import file_context
from memory.web.scopes import number_in, scope_url


class _Controls(forms.Form):
    version = forms.IntegerField(min_value=0)
    not_secret = forms.BooleanField(required=False)


def edit_file(
    request: HttpRequest, actor: Actor, scope: Scope, path: str, template: str, /, **context: Any
) -> HttpResponse:
    """Show the editor, or save its text. htmx gets only the result, so the text area is never replaced."""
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
    return render_page(request, template, status, editor=editor, **context)


def _save(request: HttpRequest, actor: Actor, scope: Scope, path: str) -> dict[str, Any]:
    controls = _Controls(request.POST)
    # The page sends the text as an upload, because it may exceed Django's size limit for a form field.
    upload = request.FILES.get("content")
    text = (
        upload.read(limits.UPLOAD_BYTES).decode(errors="replace") if upload else request.POST.get("content")
    )
    if not controls.is_valid() or text is None:
        raise Invalid("The form came without its text or version. Copy your text, then reload the page.")
    try:
        written = knowledge.write_file(actor, scope, path, content=text, **controls.cleaned_data)
    except StaleEdit as refusal:
        # The page now shows both texts, so send the current version: saving again overwrites knowingly.
        return {"refusal": refusal, "text": text, "version": refusal.version}
    except (Invalid, LimitReached, SecretFound, TooLarge) as refusal:
        return {"refusal": refusal, "text": text, "version": controls.cleaned_data["version"]}
    file = written.file
    return {"file": file, "text": file.content, "version": file.version, "warnings": written.warnings}


_CONTEXT_EXAMPLE = """\
For example:

We sell refurbished bikes online, to buyers in the EU.

Buyers can order without an account. Staff manage stock under /manage.

Checkout matters most: a lost order costs more than any other bug.

A bike is held for 15 minutes once it is in a basket."""

_PROJECT_RULES_EXAMPLE = """\
For example:

- Test on staging. Never place an order in production.
- Run the linter and the tests before you open a pull request.
- Ask before you change a database migration that has been released.
- Report a price that differs between basket and invoice as a bug."""

_ORGANIZATION_RULES_EXAMPLE = """\
For example:

- Never copy customer data into a log, a ticket or a test.
- Open a pull request for every change. Do not push to main.
- Ask before you add a dependency."""


def project_context(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    page = {"tab": "context", "label": "Project context", "placeholder": _CONTEXT_EXAMPLE}
    return edit_file(request, actor, scope, knowledge_paths.CONTEXT, "memory/context.html", **page)


def instructions(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    page: dict[str, Any] = {"tab": "instructions"}
    if scope.is_organization:
        page |= {"label": "Organization instructions", "placeholder": _ORGANIZATION_RULES_EXAMPLE}
    else:
        page |= {"label": "Agent instructions", "placeholder": _PROJECT_RULES_EXAMPLE}
        page["inherited"] = get_file(actor, organization_scope(actor), knowledge_paths.RULES)
    return edit_file(request, actor, scope, knowledge_paths.RULES, "memory/instructions.html", **page)


class NewFileForm(forms.Form):
    name = forms.CharField(
        help_text="Such as checkout, for notes/checkout.md. The names api and ui give api.md and ui.md.",
        widget=forms.TextInput({"autofocus": True}),
    )

    def clean_name(self) -> str:
        """Turn the name that was typed into the new file's path."""
        name = "-".join(self.cleaned_data["name"].split()).removesuffix(".md")
        for path in (f"{name}.md", f"notes/{name}.md"):
            if knowledge_paths.kind_of(path) == knowledge_paths.Kind.NOTES:
                return path
        raise forms.ValidationError(knowledge_paths.NAME_RULE)


def new_file(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    form = NewFileForm(posted(request))
    if form.is_valid():
        return redirect(scope_url(scope, "edit-file", path=form.cleaned_data["name"]))
    return render_page(request, "memory/knowledge/new_file.html", tab="knowledge", form=form)


def edit(request: HttpRequest, actor: Actor, scope: Scope, path: str) -> HttpResponse:
    if request.method != "POST" and not knowledge.may_write(actor, scope, knowledge.kind_at(scope, path)):
        return redirect(scope_url(scope, "file", path=path))
    context = {**file_context(actor, scope, path), "label": path, "placeholder": "Write in Markdown."}
    context["in_trash"] = list_trashed_files(actor, scope).filter(path=path).exists()
    return edit_file(request, actor, scope, path, "memory/knowledge/edit.html", **context)


_RESULT = "memory/knowledge/upload_result.html"


class _Answer(forms.Form):
    """The user's choice when a document of the same name exists: replace that version, or keep both."""

    version = forms.IntegerField(required=False)
    keep_both = forms.BooleanField(required=False)


def upload(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    """Store one document. The page uploads several one by one, so each has its own progress and result."""
    try:
        sent = request.FILES.getlist("file")
        if len(sent) != 1:
            raise Invalid("Send one file at a time.", field="file")
        if not (answer := _Answer(request.POST)).is_valid():
            raise Invalid("The version to replace is not a number. Reload the page.")
        written = upload_document(
            actor,
            scope,
            sent[0].name or "",
            # Read one byte past the limit, which is enough for the core to see that the file is too large.
            sent[0].read(UPLOAD_BYTES + 1),
            version=answer.cleaned_data["version"] or 0,
            keep_both=answer.cleaned_data["keep_both"],
        )
    except StaleEdit as taken:
        return render_page(request, _RESULT, taken.status, taken=taken)
    except Refusal as refusal:
        return render_page(request, _RESULT, refusal.status, refusal=refusal)
    return render_page(request, _RESULT, written=written)


def delete(request: HttpRequest, actor: Actor, scope: Scope, path: str) -> HttpResponse:
    written = knowledge.delete_file(actor, scope, path)
    if not written.file.version:
        return toast(request, f"{path} is already empty.")
    return toast(request, f"Moved {path} to the trash.", written.batch)


def restore(request: HttpRequest, actor: Actor, scope: Scope, path: str) -> HttpResponse:
    return toast(request, f"Restored {path}.", knowledge.restore_file(actor, scope, path).batch)


def erase(request: HttpRequest, actor: Actor, scope: Scope, path: str) -> HttpResponse:
    copies = copies_of_file(actor, scope, path)
    if question := erasure_question(request, actor, copies):
        context, status = file_context(actor, scope, path) | question, 409 if question["outdated"] else 200
        return render_page(request, "memory/knowledge/erase.html", status, **context)
    ticked, about_copies = chosen_copies(request, copies)
    erasing.erase_file(actor, scope, path, ticked)
    erased = "code map and all its pages" if knowledge_paths.map_of(path) else "file and its earlier versions"
    messages.success(request, f"The {erased} are erased.{about_copies}")
    return redirect(scope_url(scope, "instructions" if scope.is_organization else "knowledge"))


def switch_rules_source(request: HttpRequest, actor: Actor, scope: Scope, path: str) -> HttpResponse:
    on = request.POST.get("on") == "true"
    knowledge.set_rules_source(actor, scope, path, on=on)
    return toast(request, f"{path} is {'now' if on else 'no longer'} a source of rules.")


def delete_map(request: HttpRequest, actor: Actor, scope: Scope, repo: str) -> HttpResponse:
    if request.method != "POST":
        repo = code_maps.get_map(actor, scope, repo).repo
        return render_page(request, "memory/knowledge/delete_map.html", tab="knowledge", repo=repo)
    offer_undo(request, f"Deleted the code map of {repo}.", code_maps.delete_map(actor, scope, repo))
    return redirect(scope_url(scope, "knowledge"))


def restore_version(
    request: HttpRequest, actor: Actor, scope: Scope, version: int, path: str
) -> HttpResponse:
    before = number_in(request, "over") or knowledge.get_file(actor, scope, path).version
    try:
        written = knowledge.restore_file_revision(actor, scope, path, version, current=before)
    except StaleEdit:
        messages.error(request, f"Not restored: {path} has changed. Compare the texts, then try again.")
        comparison = f"{scope_url(scope, 'file-history', path=path)}?version={version}&current=1"
        return HttpResponseClientRedirect(comparison) if htmx(request) else redirect(comparison)
    if written.file.version == before:
        return toast(request, f"{path} already has the text of version {version}.")
    text = f"Restored version {version} of {path}, as version {written.file.version}."
    return toast(request, " ".join([text, *written.warnings]), written.batch)
