from typing import Annotated

from accounts.actor import Actor
from memory.api.inputs import JsonBody
from memory.api.routing import Routes
from memory.common.limits import TITLE_CHARS
from memory.core.memories import notes
from memory.models import Scope
from memory.wire.memories import Remembered, remembered
from memory.wire.values import CategoryName, Content, Expiry, Paths, Run, stated

routes = Routes("Learned notes")


class NewNote(JsonBody):
    content: Content
    title: Annotated[str, stated("By default, the content's start.", maxLength=TITLE_CHARS)] | None = None
    category: CategoryName | None = None
    paths: Paths | None = None
    expires_at: Expiry | None = None
    run: Run | None = None


@routes.on("POST", "/learned", status=201)
def remember(actor: Actor, scope: Scope, body: NewNote) -> Remembered:
    """Stores an agent's own note. It takes no slot; `message` says what became of it."""
    return remembered(notes.remember(actor, scope, **body.given()))
