"""Where a person types the code that a `carryover` command shows, and answers it."""

from allauth.core import ratelimit
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from accounts.models import DeviceLogin, Membership, Project
from accounts.oauth import device_logins
from accounts.oauth.forms import CodeForm, DeviceForm
from accounts.web.pages import answers_refusals, current_user, posted, render_form, submit
from memory.common.refusals import RateLimited
from memory.common.rights import Role

_TEMPLATE = "accounts/oauth/device.html"


@never_cache
@answers_refusals
def device(request: HttpRequest) -> HttpResponse:
    """No link carries the code: one that did could be sent to somebody who never ran the command."""
    code_form = CodeForm(posted(request))
    if code_form.is_bound and not ratelimit.consume(request, action="device_code_guess", dry_run=True):
        raise RateLimited("Too many wrong codes were typed. Try again in 10 minutes.", retry_after=600)
    if login := submit(code_form, lambda code: device_logins.find(code)):
        return _ask(request, login, code_form.cleaned_data["code"])
    if code_form.is_bound:
        ratelimit.consume(request, action="device_code_guess")
    return render_form(request, _TEMPLATE, code_form)


def _ask(request: HttpRequest, login: DeviceLogin, code: str) -> HttpResponse:
    action = request.POST.get("action")
    if action == "deny":
        device_logins.deny(login)
        return render(request, _TEMPLATE, {"denied": True})
    data = request.POST if action == "grant" else None
    user = current_user(request)
    form = DeviceForm(data, user, login)
    context = {"login": login, "code": code, "minutes": device_logins.COMMAND_KEY_MINUTES}
    if not form.projects:
        context["admin_of"] = Membership.objects.filter(user=user, role=Role.ADMIN)

    def approve(project: Project, with_command: bool = True) -> HttpResponse:
        device_logins.approve(form.actor_in(project), login, project=project, with_command=with_command)
        return render(request, _TEMPLATE, {**context, "approved_for": project})

    return submit(form, approve) or render_form(request, _TEMPLATE, form, **context)
