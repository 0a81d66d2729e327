"""A file's versions, what each changed, and going back to one."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST, require_safe

from accounts.actor import Actor
from memory.core.files import knowledge
from memory.core.files.diffs import diff_lines
from memory.models import Scope
from memory.web.files.parameters import number_in
from memory.web.files.viewing import about
from memory.web.scopes import in_scope, render_in
from memory.web.undo import done

PAGE_SIZE = 20


@require_safe
@in_scope
def show(request: HttpRequest, actor: Actor, scope: Scope, path: str) -> HttpResponse:
    file = knowledge.get_file(actor, scope, path)
    revisions = knowledge.list_file_revisions(actor, scope, path)
    version = number_in(request, "version") or file.version
    chosen = file if version == file.version else knowledge.get_file_revision(actor, scope, path, version)
    against_current = "current" in request.GET and chosen is not file
    base = file if against_current else revisions.filter(version__lt=version).first()
    page = Paginator(revisions.defer("content"), PAGE_SIZE).get_page(request.GET.get("page"))
    context: dict[str, Any] = {
        **about(actor, scope, path),
        "file": file,
        "page": page,
        "versions": [file, *page],
        "chosen": chosen,
        "base": base,
        "against_current": against_current,
        "diff": diff_lines(base.content if base else "", chosen.content),
    }
    return render_in(request, actor, scope, "memory/knowledge/history.html", context)


@require_POST
@in_scope
def restore(request: HttpRequest, actor: Actor, scope: Scope, version: int, path: str) -> HttpResponse:
    before = knowledge.get_file(actor, scope, path).version
    written = knowledge.restore_file_revision(actor, scope, path, version)
    if written.file.version == before:
        return done(request, scope, f"{path} already has the text of version {version}.")
    text = f"Restored version {version} of {path}, as version {written.file.version}."
    return done(request, scope, " ".join([text, *written.warnings]), written.batch)
