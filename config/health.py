"""The health check, and the page that is shown when the database fails or a disk is full."""

import sys

from django import db
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import User
from accounts.web.pages import HtmxRequest, refusal_reply
from memory.wire.http import as_refusal, is_disk_full


@login_not_required
@never_cache
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        User.objects.exists()
    except db.Error:
        return JsonResponse({"error": "unavailable", "message": "The database does not answer."}, status=503)
    return JsonResponse({"status": "ok"})


def server_error(request: HtmxRequest) -> HttpResponse:
    """Django's `handler500`. It also gets failures in middleware, such as while reading the session."""
    failure = sys.exception()
    if not (isinstance(failure, db.Error) or is_disk_full(failure)):
        return defaults.server_error(request)
    refusal = as_refusal(failure)
    if request.htmx:
        return refusal_reply(request, refusal)
    # Render without the request, because showing who is logged in would query the database again.
    return HttpResponse(render_to_string("503.html", {"refusal": refusal}), status=refusal.status)
