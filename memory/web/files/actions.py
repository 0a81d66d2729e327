"""What the tab does to a file without changing its text."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from accounts.actor import Actor
from memory.core.files import code_maps, file_trash, knowledge
from memory.core.memories import erasing
from memory.core.memories.copies import copies_of_file
from memory.models import Scope
from memory.web.erasing import answer, unanswered
from memory.web.files.viewing import about
from memory.web.scopes import in_scope, render_in, scope_url
from memory.web.undo import done, offer_undo


@require_POST
@in_scope
def delete(request: HttpRequest, actor: Actor, scope: Scope, path: str) -> HttpResponse:
    written = file_trash.delete_file(actor, scope, path)
    if not written.file.version:
        return done(request, scope, f"{path} is already empty.")
    return done(request, scope, f"Moved {path} to the trash.", written.batch)


@require_POST
@in_scope
def restore(request: HttpRequest, actor: Actor, scope: Scope, path: str) -> HttpResponse:
    return done(request, scope, f"Restored {path}.", file_trash.restore_file(actor, scope, path).batch)


@in_scope
def erase(request: HttpRequest, actor: Actor, scope: Scope, path: str) -> HttpResponse:
    copies = copies_of_file(actor, scope, path)
    if question := unanswered(request, actor, copies):
        context, status = about(actor, scope, path) | question, 409 if question["outdated"] else 200
        return render_in(request, actor, scope, "memory/knowledge/erase.html", context, status)
    ticked, about_copies = answer(request, copies)
    erasing.erase_file(actor, scope, path, ticked)
    messages.success(request, f"The file and its earlier versions are erased.{about_copies}")
    return redirect(scope_url(scope, "instructions" if scope.is_organization else "knowledge"))


@require_POST
@in_scope
def switch_rules_source(request: HttpRequest, actor: Actor, scope: Scope, path: str) -> HttpResponse:
    on = request.POST.get("on") == "true"
    knowledge.set_rules_source(actor, scope, path, on=on)
    return done(request, scope, f"{path} is {'now' if on else 'no longer'} a source of rules.")


@in_scope
def delete_map(request: HttpRequest, actor: Actor, scope: Scope, repo: str) -> HttpResponse:
    if request.method != "POST":
        context = {"tab": "knowledge", "repo": code_maps.get_map(actor, scope, repo).repo}
        return render_in(request, actor, scope, "memory/knowledge/delete_map.html", context)
    offer_undo(request, scope, f"Deleted the code map of {repo}.", code_maps.delete_map(actor, scope, repo))
    return redirect(scope_url(scope, "knowledge"))
