"""One item of the review queue for each reason."""

from collections import Counter
from datetime import timedelta

from django.utils import timezone

from memory.core.files import code_maps
from memory.core.memories import notes
from memory.core.review.flags import flag_memory
from memory.core.review.queue import organization_queue
from memory.core.review.tally import items_of, organization_tally
from memory.models import Memory
from tests.factories import add_memory

DEPLOYS = "Deploys go out from the main branch every weekday morning"


def upload_routes(actor, scope, *paths):
    routes = [{"methods": ["GET"], "path": path, "file": "a.py", "line": 1, "auth": "x"} for path in paths]
    code_maps.put_map(actor, scope, "web", {"routes": routes, "models": [], "components": [], "warnings": []})


def raise_one_of_each(person, agent, scope):
    def add(title, content):
        return add_memory(person, scope, title=title, content=content)

    port = add("Proxy port", "The proxy listens on 80")
    flag_memory(
        agent,
        scope,
        port.short_id,
        reason="<b>Refused</b>",
        correction="The proxy listens on 443",
        run="ci-7",
    )
    add("Login", "Login is at /login")
    add("Login", "Login is at /signin")
    add("Basket", "Open /cart to see what was picked")
    upload_routes(person, scope, "/cart")
    upload_routes(person, scope, "/shop/cart")
    add("Deploys", DEPLOYS)
    add("Deploys", f"{DEPLOYS}.")
    notes.remember(agent, scope, content="The cache is Redis", run="ci-8")
    old = add("Support hours", "Nobody answers on Sundays")
    Memory.objects.filter(pk=old.pk).update(updated_at=timezone.now() - timedelta(days=91))


def tally_is_the_queue(actor):
    """Returns how many items wait."""
    queued, tally = organization_queue(actor), organization_tally(actor)
    assert items_of(actor, tally.lines) == queued
    assert len(tally.lines) == len(queued)
    assert +tally.by_scope == Counter(scope.pk for scope, _ in queued)
    return len(queued)
