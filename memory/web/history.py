"""A memory's own page."""

from django.http import HttpRequest, HttpResponse

from accounts.actor import Actor
from memory.core.reading import get_memory
from memory.models import Scope
from memory.web.doors import in_scope, render_in


@in_scope
def show(request: HttpRequest, actor: Actor, scope: Scope, ref: str) -> HttpResponse:
    context = {"tab": "memory", "memory": get_memory(actor, scope, ref, inherited=True)}
    return render_in(request, actor, scope, "memory/history/memory.html", context)
