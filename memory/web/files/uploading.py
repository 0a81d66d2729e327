"""Taking one document. The page sends several in turn, so that each has its own progress and result."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from accounts.actor import Actor
from memory.common.limits import UPLOAD_BYTES
from memory.common.refusals import Invalid, Refusal, StaleEdit
from memory.core.files.documents import upload_document
from memory.models import Scope
from memory.web.scopes import in_scope, render_in

_RESULT = "memory/knowledge/upload_result.html"


class _Answer(forms.Form):
    """What the person chose, once asked about a document of the same name."""

    version = forms.IntegerField(required=False)
    keep_both = forms.BooleanField(required=False)


@require_POST
@in_scope
def upload(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    try:
        sent = request.FILES.getlist("file")
        if len(sent) != 1:
            raise Invalid("Send one file at a time.", field="file")
        if not (answer := _Answer(request.POST)).is_valid():
            raise Invalid("The version to replace is not a number. Reload the page.")
        written = upload_document(
            actor,
            scope,
            sent[0].name or "",
            # One byte more than the limit is enough for the core to refuse.
            sent[0].read(UPLOAD_BYTES + 1),
            version=answer.cleaned_data["version"] or 0,
            keep_both=answer.cleaned_data["keep_both"],
        )
    except StaleEdit as taken:
        return render_in(request, actor, scope, _RESULT, {"taken": taken}, taken.status)
    except Refusal as refusal:
        return render_in(request, actor, scope, _RESULT, {"refusal": refusal}, refusal.status)
    return render_in(request, actor, scope, _RESULT, {"written": written})
