"""Reading one file, and downloading it."""

from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from accounts.actor import Actor
from memory.common.knowledge_paths import Kind, kind_of
from memory.common.limits import TRASH_DAYS
from memory.common.refusals import NotFound
from memory.core.access import Need, allows
from memory.core.files import knowledge
from memory.core.files.file_trash import has_closed_drafts, list_trashed_files
from memory.models import KnowledgeFile, Scope
from memory.web.files import markdown, parts
from memory.web.files.parameters import number_in
from memory.web.scopes import in_scope, render_in


def about(actor: Actor, scope: Scope, path: str) -> dict[str, Any]:
    """What every page of one file needs."""
    kind = knowledge.kind_at(scope, path)
    may_write = allows(actor, scope, Need.WRITE)
    return {
        "tab": "instructions" if scope.is_organization else "knowledge",
        "path": path,
        "kind": kind.name.lower(),
        "may_write": may_write,
        "may_edit": knowledge.may_write(actor, scope, kind),
        "may_delete": may_write and kind not in (Kind.ARCHIVE, Kind.CODE),
        "may_erase": allows(actor, scope, Need.ADMINISTER),
        "drafts": knowledge.list_drafts(actor, scope).filter(path=path).defer("content", "base"),
    }


@require_safe
@in_scope
def show(request: HttpRequest, actor: Actor, scope: Scope, path: str) -> HttpResponse:
    try:
        file = _chosen_file(request, actor, scope, path)
    except NotFound:
        if not kind_of(path):
            raise
        in_trash = list_trashed_files(actor, scope).filter(path=path).exists()
        draft = knowledge.list_drafts(actor, scope).filter(path=path).first()
        if not (in_trash or draft or has_closed_drafts(actor, scope, path)):
            raise
        if in_trash or not draft:
            context = {**about(actor, scope, path), "in_trash": in_trash, "trash_days": TRASH_DAYS}
            return render_in(request, actor, scope, "memory/knowledge/trashed.html", context)
        file = draft
    context = {**about(actor, scope, path), "file": file, **_reading(request, file.content)}
    return render_in(request, actor, scope, "memory/knowledge/file.html", context)


def _chosen_file(request: HttpRequest, actor: Actor, scope: Scope, path: str) -> KnowledgeFile:
    """The draft that the address names while it waits, and otherwise the team's file."""
    if ref := request.GET.get("draft"):
        with suppress(NotFound):
            return knowledge.get_draft(actor, scope, path, ref)
    return knowledge.get_file(actor, scope, path)


def _reading(request: HttpRequest, text: str) -> dict[str, Any]:
    """The part that holds `line`, which is marked, or else `from`."""
    line = number_in(request, "line")
    wanted = line or number_in(request, "from") or 1
    found = list(parts.split(text))
    index = sum(part.first_line <= wanted for part in found) - 1
    part, line_count = found[index], found[-1].last_line
    as_source = "source" in request.GET
    return {
        "part": part,
        "previous": found[index - 1] if index else None,
        "next": found[index + 1] if part.last_line < line_count else None,
        "line": line,
        "line_count": line_count,
        "as_source": as_source,
        "html": None if as_source else markdown.render(part, line),
        "numbered": enumerate(part.lines, part.first_line),
    }


@require_safe
@in_scope
def download(request: HttpRequest, actor: Actor, scope: Scope, path: str) -> HttpResponse:
    file = _chosen_file(request, actor, scope, path)
    disposition = content_disposition_header(as_attachment=True, filename=PurePosixPath(path).name)
    headers = {"Content-Disposition": disposition, "Cache-Control": "private, no-store"}
    return HttpResponse(file.content, "text/markdown; charset=utf-8", headers=headers)
