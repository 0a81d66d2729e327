"""The guide on a new project's Memory tab, which loads itself again to tick off its steps."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.actor import Actor
from memory.core.first_steps import first_steps
from memory.models import Scope
from memory.web.scopes import in_scope, render_in


@never_cache
@require_safe
@in_scope
def status(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    """No content while the page shows the right ticks, so that no link is replaced under a click."""
    steps = first_steps(actor, scope)
    if steps is None or request.GET.get("shown") == ",".join(map(str, steps.done)):
        return HttpResponse(status=204)
    return render_in(request, actor, scope, "memory/first_steps.html#steps", {"steps": steps})
