"""Where a person lets an MCP client into one project."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from oauthlib.common import add_params_to_uri

from accounts.models import Project
from accounts.oauth import grants, resource
from accounts.oauth.forms import ConsentForm
from accounts.web.links import server_url
from accounts.web.pages import answers_refusals, current_user, posted, render_form, submit
from memory.common.refusals import Invalid


@never_cache
@answers_refusals
def consent(request: HttpRequest) -> HttpResponse:
    try:
        if not resource.is_ours(request, request.GET):
            raise Invalid(resource.only_ours(request))
        asking = grants.read_request(request.GET.dict())
    except Invalid as refusal:
        # Shown, not sent back: anyone can register a redirect, so that would forward people to any site.
        return render(request, "accounts/oauth/bad_request.html", {"refusal": refusal}, status=400)
    if request.POST.get("action") == "deny":
        return _back_to_client(request, asking, error="access_denied")
    form = ConsentForm(posted(request), current_user(request), wanted=resource.wanted_project(request.GET))

    def allow(project: Project, access: str) -> HttpResponse:
        code = grants.grant(form.actor_in(project), asking, project=project, access=access)
        return _back_to_client(request, asking, code=code)

    return submit(form, allow) or render_form(request, "accounts/oauth/consent.html", form, asking=asking)


def _back_to_client(request: HttpRequest, asking: grants.Asking, **answer: str) -> HttpResponse:
    answer["iss"] = server_url(request)
    if "state" in request.GET:
        answer["state"] = str(request.GET["state"])
    # Django's own redirect refuses an app's scheme.
    return HttpResponse(status=303, headers={"Location": add_params_to_uri(asking.redirect_uri, answer)})
