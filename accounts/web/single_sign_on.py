"""The two addresses of single sign-on. Only a server that has a provider loads the protocol's libraries."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from accounts.refusals import NotFound
from accounts.web.pages import answers_refusals


def provider_name() -> str:
    """Empty without a provider."""
    return str(settings.OIDC_PROVIDER.get("name", ""))


@login_not_required
@never_cache
@require_GET
@answers_refusals
def step(request: HttpRequest, returning: bool) -> HttpResponse:
    if not provider_name():
        raise NotFound("This server has no single sign-on.")
    from accounts.web import oidc

    return oidc.finish(request) if returning else oidc.start(request)
