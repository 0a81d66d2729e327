"""What htmx needs from every reply."""

from urllib.parse import urlsplit

from django.contrib.auth.views import redirect_to_login
from django.http import HttpResponseBase
from django.urls import reverse
from django.utils.cache import patch_vary_headers
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect

from accounts.web.pages import HtmxRequest


class HtmxReplies(MiddlewareMixin):
    def process_response(self, request: HtmxRequest, response: HttpResponseBase) -> HttpResponseBase:
        if request.htmx and _asks_for_login(response):
            # Come back to the page, not to the URL of its fragment.
            page = request.htmx.current_url_abs_path or "/"
            response = HttpResponseClientRedirect(redirect_to_login(page).url)
        # Without this, Back can show a cached fragment in place of the page.
        patch_vary_headers(response, ["HX-Request"])
        return response


def _asks_for_login(response: HttpResponseBase) -> bool:
    return response.status_code == 302 and urlsplit(response["Location"]).path == reverse("account_login")
