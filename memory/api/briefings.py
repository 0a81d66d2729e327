from typing import Annotated, Literal

from django.http import HttpResponse
from ninja import Query

from accounts.actor import Actor
from memory.api.inputs import Params
from memory.api.routing import Routes
from memory.core.briefings import receipts
from memory.models import Scope
from memory.rules.limits import QUERY_CHARS
from memory.wire.briefings import BriefingJson
from memory.wire.values import Budget, Run, stated

routes = Routes("Briefing")


class BriefingOptions(Params):
    task: Annotated[str, stated("What the agent is about to do.", maxLength=QUERY_CHARS)] = ""
    budget: Budget | None = None
    run: Run = ""
    format: Literal["json", "markdown"] = "json"
    stable: Annotated[bool, stated("Leave out what agents change, such as notes. Leaves no receipt.")] = False


@routes.on("GET", "/briefing", also_gives=["text/markdown"])
def get_briefing(actor: Actor, scope: Scope, options: Query[BriefingOptions]) -> BriefingJson | HttpResponse:
    """What an agent reads at the start of a run. `budget` defaults to the project's."""
    briefing = receipts.serve_briefing(actor, scope, **options.given("format"))
    if options.format == "markdown":
        return HttpResponse(briefing.text, content_type="text/markdown; charset=utf-8")
    return BriefingJson.of(briefing)
