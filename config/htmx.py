"""What htmx needs from every reply."""

from collections.abc import Callable
from urllib.parse import urlsplit

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils.cache import patch_vary_headers
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

Handler = Callable[[HttpRequest], HttpResponseBase]


def htmx_replies(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        htmx = HtmxDetails(request)
        if htmx and _asks_for_login(response):
            # Come back to the page, not to the URL of its fragment.
            response = HttpResponseClientRedirect(redirect_to_login(htmx.current_url_abs_path or "/").url)
        # Without this, Back can show a cached fragment in place of the page.
        patch_vary_headers(response, ["HX-Request"])
        return response

    return middleware


def _asks_for_login(response: HttpResponseBase) -> bool:
    return response.status_code == 302 and urlsplit(response["Location"]).path == reverse("account_login")
