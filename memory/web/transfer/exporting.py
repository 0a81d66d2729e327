from django.http import FileResponse, HttpRequest
from django.views.decorators.http import require_safe

from accounts.actor import Actor
from memory.core.transfer.export.exporting import export
from memory.formats.export.kinds import Format
from memory.models import Scope
from memory.web.scopes import in_scope
from memory.wire.downloads import download


@require_safe
@in_scope
def export_file(request: HttpRequest, actor: Actor, scope: Scope) -> FileResponse:
    return download(export(actor, scope, request.GET.get("format", Format.JSON)))
