"""Stopping the weekly digest from its mail, and stopping or starting it in the dashboard."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST

from accounts import digests
from accounts.actor import Actor
from accounts.web.pages import answers_refusals, in_organization


# A mail provider posts here with no cookie (RFC 8058). A GET only asks, since scanners open every link.
@csrf_exempt
@login_not_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@answers_refusals
def stop(request: HttpRequest, token: str) -> HttpResponse:
    membership = digests.stop(token) if request.method == "POST" else digests.find_by_token(token)
    return render(request, "accounts/stop_digest.html", {"membership": membership})


@require_POST
@in_organization
def choose(request: HttpRequest, actor: Actor, wanted: bool) -> HttpResponse:
    digests.choose(actor, wanted=wanted)
    messages.success(request, f"The weekly digest is {'on' if wanted else 'off'} for you.")
    return redirect("accounts:settings", actor.organization.short_id)
