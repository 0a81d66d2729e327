"""The dashboard's reply when the database fails or a disk is full. REST and MCP answer for themselves."""

import sys

from django import db
from django.http import HttpResponse
from django.template.loader import render_to_string
from django.views import defaults

from accounts.web.pages import HtmxRequest, refusal_reply
from memory.wire.http import as_refusal, is_disk_full


def server_error(request: HtmxRequest) -> HttpResponse:
    """As `handler500` this also sees what fails in middleware, such as reading the session."""
    failure = sys.exception()
    if not (isinstance(failure, db.Error) or is_disk_full(failure)):
        return defaults.server_error(request)
    refusal = as_refusal(failure)
    if request.htmx:
        return refusal_reply(request, refusal)
    # Without the request, since showing who is logged in would ask the database again.
    return HttpResponse(render_to_string("503.html", {"refusal": refusal}), status=refusal.status)
