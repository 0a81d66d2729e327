from typing import Annotated

from django.http import FileResponse
from ninja import Query

from accounts.actor import Actor
from memory.api.inputs import Params
from memory.api.routing import BOTH, Routes
from memory.core.transfer import exporting
from memory.formats.export.kinds import Format
from memory.formats.export.shape import Export
from memory.models import Scope
from memory.wire.downloads import download
from memory.wire.values import one_of

routes = Routes("Export")


class ExportOptions(Params):
    format: Annotated[str, one_of(Format, "Only JSON holds everything.")] = Format.JSON.value


@routes.on("GET", "/export", BOTH, also_gives=["text/markdown", "text/csv"])
def export(actor: Actor, scope: Scope, options: Query[ExportOptions]) -> Export | FileResponse:
    """A file to download. `POST /import` takes the JSON back."""
    return download(exporting.export(actor, scope, options.format))
