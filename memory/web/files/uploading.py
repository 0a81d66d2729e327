"""Taking one document. The page sends several in turn, so that each has its own progress and result."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from accounts.actor import Actor
from accounts.refusals import Invalid, Refusal
from memory.core.files.documents import upload_document
from memory.models import Scope
from memory.rules.limits import UPLOAD_BYTES
from memory.web.scopes import in_scope, render_in

_RESULT = "memory/knowledge/upload_result.html"


@require_POST
@in_scope
def upload(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    try:
        sent = request.FILES.getlist("file")
        if len(sent) != 1:
            raise Invalid("Send one file at a time.", field="file")
        # One byte more than the limit is enough for the core to refuse.
        written = upload_document(actor, scope, sent[0].name or "", sent[0].read(UPLOAD_BYTES + 1))
    except Refusal as refusal:
        return render_in(request, actor, scope, _RESULT, {"refusal": refusal}, refusal.status)
    return render_in(request, actor, scope, _RESULT, {"written": written})
