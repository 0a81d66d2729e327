"""The tab's front page: every file by kind or, with a query, the ranked search."""

import shlex
from math import ceil
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from django_htmx.http import replace_url

from accounts.actor import Actor
from accounts.web.links import absolute_url
from accounts.web.pages import htmx
from memory.common import limits
from memory.common.knowledge_paths import Kind
from memory.core.access import Need, allows
from memory.core.files import knowledge
from memory.core.files.file_trash import list_trashed_files
from memory.core.search.results import FileHit, search
from memory.models import KnowledgeFile, Scope
from memory.web.files.parameters import number_in
from memory.web.scopes import in_scope, render_in

PAGE_SIZE = 20


@require_safe
@in_scope
def page(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    query = request.GET.get("q", "")
    searching = bool(query.strip())
    context = {
        "tab": "knowledge",
        "query": query,
        "limits": limits,
        "may_write": allows(actor, scope, Need.WRITE),
        "may_erase": allows(actor, scope, Need.ADMINISTER),
        **(
            _results(actor, scope, query, number_in(request, "page") or 1)
            if searching
            else _tree(actor, scope)
        ),
    }
    context["body"] = body = f"memory/knowledge/{'results' if searching else 'tree'}.html"
    if scope.project:
        server = shlex.quote(absolute_url(request, "/").rstrip("/"))
        context["map_command"] = f"carryover map . --base-url {server} --project {scope.project.short_id}"
    if not htmx(request):
        return render_in(request, actor, scope, "memory/knowledge/page.html", context)
    url = f"{request.path}?{urlencode({'q': query})}" if searching else request.path
    return replace_url(render_in(request, actor, scope, body, context), url)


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
    results = search(actor, scope, query, limit=PAGE_SIZE, offset=(number - 1) * PAGE_SIZE)
    pages = ceil(results.count / PAGE_SIZE)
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
