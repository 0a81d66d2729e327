from typing import Annotated

from django.http import FileResponse
from ninja import Query

from accounts.actor import Actor
from memory.api.routing import BOTH, Params, Routes
from memory.common.refusals import Forbidden
from memory.core.transfer.export import exporting
from memory.core.visibility import exports_everything
from memory.formats.export.kinds import Format
from memory.formats.export.shape import Export
from memory.models import Scope
from memory.wire.downloads import download
from memory.wire.values import one_of, stated

routes = Routes("Export")


class ExportOptions(Params):
    format: Annotated[str, one_of(Format, "Only JSON holds everything.")] = Format.JSON.value
    complete: Annotated[bool, stated("Refuse a key whose export would lack unreviewed text.")] = False


@routes.on("GET", "/export", BOTH, also_gives=["text/markdown", "text/csv"])
def export(actor: Actor, scope: Scope, options: Query[ExportOptions]) -> Export | FileResponse:
    """A file to download. `POST /import` takes the JSON back."""
    if options.complete and not exports_everything(actor):
        raise Forbidden("A complete export needs a key with write access: make one on the Keys page.")
    return download(exporting.export(actor, scope, options.format))
