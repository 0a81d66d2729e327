"""The pages that only read knowledge files: the list, search, one file, and its history."""

import shlex
from contextlib import suppress
from math import ceil
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django_htmx.http import replace_url

from accounts.actor import Actor
from accounts.web.pages import htmx, paginate, render_page, server_url
from memory.common import limits
from memory.common.knowledge_paths import Kind, kind_of
from memory.common.limits import TRASH_DAYS
from memory.common.refusals import NotFound
from memory.core.access import Need, allows
from memory.core.files import knowledge
from memory.core.files.diffs import diff_lines
from memory.core.files.knowledge import has_closed_drafts, list_trashed_files
from memory.core.search.results import FileHit, search
from memory.models import KnowledgeFile, Scope
from memory.web.files import markdown
from memory.web.scopes import number_in

RESULTS_PER_PAGE = 20


def tab(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    query = request.GET.get("q", "")
    searching = bool(query.strip())
    context: dict[str, Any] = {
        "tab": "knowledge",
        "query": query,
        "limits": limits,
        "may_write": allows(actor, scope, Need.WRITE),
        "may_erase": allows(actor, scope, Need.ADMINISTER),
    }
    if searching:
        context |= _results(actor, scope, query, number_in(request, "page") or 1)
    else:
        context |= _tree(actor, scope)
    context["body"] = body = f"memory/knowledge/{'results' if searching else 'tree'}.html"
    if scope.project:
        server = shlex.quote(server_url(request))
        context["map_command"] = f"carryover map . --base-url {server} --project {scope.project.short_id}"
    if not htmx(request):
        return render_page(request, "memory/knowledge/page.html", **context)
    url = f"{request.path}?{urlencode({'q': query})}" if searching else request.path
    return replace_url(render_page(request, body, **context), url)


def _tree(actor: Actor, scope: Scope) -> dict[str, Any]:
    groups: dict[Kind, list[KnowledgeFile]] = {kind: [] for kind in Kind}
    for file in knowledge.list_files(actor, scope):
        groups[file.kind].append(file)
    maps: dict[str, list[KnowledgeFile]] = {}
    for file in groups[Kind.CODE]:
        maps.setdefault(file.path.split("/")[1], []).append(file)
    return {
        "groups": {kind.name.lower(): found for kind, found in groups.items()},
        "maps": list(maps.items()),
        "drafts": knowledge.list_drafts(actor, scope).defer("content", "base", "entry_starts"),
        "trashed": list_trashed_files(actor, scope),
    }


def _results(actor: Actor, scope: Scope, query: str, number: int) -> dict[str, Any]:
    results = search(actor, scope, query, limit=RESULTS_PER_PAGE, offset=(number - 1) * RESULTS_PER_PAGE)
    pages = ceil(results.count / RESULTS_PER_PAGE)
    if 0 < pages < number:
        return _results(actor, scope, query, pages)
    return {
        "results": results,
        "hits": [(hit, isinstance(hit, FileHit) and hit.line_of(results.wanted)) for hit in results.hits],
        "number": number,
        "pages": pages,
        "wanted": results.wanted,
        "spellings": results.spellings.items(),
    }


def file_context(actor: Actor, scope: Scope, path: str) -> dict[str, Any]:
    """The template context that all the pages about one file share."""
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
            context = {**file_context(actor, scope, path), "in_trash": in_trash, "trash_days": TRASH_DAYS}
            return render_page(request, "memory/knowledge/trashed.html", **context)
        file = draft
    context = {**file_context(actor, scope, path), "file": file, **_visible_part(request, file)}
    return render_page(request, "memory/knowledge/file.html", **context)


def _chosen_file(request: HttpRequest, actor: Actor, scope: Scope, path: str) -> KnowledgeFile:
    """Return the draft named by `?draft=` if it still awaits review, and otherwise the approved file."""
    if ref := request.GET.get("draft"):
        with suppress(NotFound):
            return knowledge.get_draft(actor, scope, path, ref)
    return knowledge.get_file(actor, scope, path)


def _visible_part(request: HttpRequest, file: KnowledgeFile) -> dict[str, Any]:
    """Choose which part of a long file to show: the one with `?line=` (highlighted), or with `?from=`."""
    line = number_in(request, "line")
    wanted = line or number_in(request, "from") or 1
    found = list(markdown.split(file.content))
    index = sum(part.first_line <= wanted for part in found) - 1
    part, line_count = found[index], found[-1].last_line
    # Earlier releases did not record an upload's name. Such a document is taken to be converted.
    suffix = PurePosixPath(file.upload_name).suffix.lower()
    converted = file.kind == Kind.DOCUMENT and suffix not in (".md", ".markdown")
    as_source = "source" in request.GET or suffix == ".txt"
    return {
        "part": part,
        "previous": found[index - 1] if index else None,
        "next": found[index + 1] if part.last_line < line_count else None,
        "line": line,
        "line_count": line_count,
        "as_source": as_source,
        "is_plain_text": suffix == ".txt",
        "html": None if as_source else markdown.render(part, line, converted=converted),
        "numbered": enumerate(part.lines, part.first_line),
    }


def download(request: HttpRequest, actor: Actor, scope: Scope, path: str) -> HttpResponse:
    file = _chosen_file(request, actor, scope, path)
    disposition = content_disposition_header(as_attachment=True, filename=PurePosixPath(path).name)
    headers = {"Content-Disposition": disposition, "Cache-Control": "private, no-store"}
    return HttpResponse(file.content, "text/markdown; charset=utf-8", headers=headers)


VERSIONS_PER_PAGE = 20


def history(request: HttpRequest, actor: Actor, scope: Scope, path: str) -> HttpResponse:
    file = knowledge.get_file(actor, scope, path)
    revisions = knowledge.list_file_revisions(actor, scope, path)
    version = number_in(request, "version") or file.version
    chosen = file if version == file.version else knowledge.get_file_revision(actor, scope, path, version)
    against_current = "current" in request.GET and chosen is not file
    base = file if against_current else revisions.filter(version__lt=version).first()
    page = paginate(request, revisions.defer("content"), VERSIONS_PER_PAGE)
    return render_page(
        request,
        "memory/knowledge/history.html",
        **file_context(actor, scope, path),
        file=file,
        page=page,
        versions=[file, *page],
        chosen=chosen,
        base=base,
        against_current=against_current,
        diff=diff_lines(base.content if base else "", chosen.content),
    )
