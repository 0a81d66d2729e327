"""Whom allauth counts a login against (the client's address, and the account), and where a login leads."""

from ipaddress import ip_address

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import ratelimit
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from accounts import invitations
from accounts.models import User
from accounts.web.pages import current_user

# The invitation link that this browser opened before it logged in.
INVITATION_COOKIE = "invitation"


def after_login(request: HttpRequest) -> str:
    """Where a login leads that was not on its way to a page."""
    user, token = current_user(request), request.COOKIES.get(INVITATION_COOKIE)
    if token and invitations.is_for(user, token):
        return reverse("accounts:join", args=[token])
    return reverse("accounts:organizations" if invitations.waiting_for(user).exists() else "home")


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "too_many_login_attempts": (
            f"Too many failed login attempts. Try again in {settings.LOCKOUT_MINUTES} minutes, "
            "or reset your password."
        )
    }

    def get_login_redirect_url(self, request: HttpRequest) -> str:
        return after_login(request)

    def get_client_ip(self, request: HttpRequest) -> str:
        """The nearest address that is no trusted proxy. allauth's own settings would believe any caller."""
        client: str = request.META["REMOTE_ADDR"]
        for hop in [client, *reversed(request.headers.get("X-Forwarded-For", "").split(","))]:
            try:
                address = ip_address(hop.strip())
            except ValueError:
                break
            # A socket that listens on both families spells IPv4 peers as IPv6.
            address = getattr(address, "ipv4_mapped", None) or address
            client = str(address)
            if not any(address in network for network in settings.TRUSTED_PROXIES):
                break
        return client

    def pre_authenticate(self, request: HttpRequest, email: str = "", **credentials: str) -> None:
        # allauth counts for each Host header, whose port a caller can vary for fresh attempts.
        counted = HttpRequest()
        counted.META = {**request.META, "HTTP_HOST": "localhost"}
        # Failures count against one password, so that a reset ends a lockout.
        hashed = User.objects.filter(email=email.lower()).values_list("password", flat=True).first()
        account = f"{email} {hashed}".lower()
        # allauth would count a refused try against the client's address, which a reset does not clear.
        if not ratelimit.consume(counted, action="login_failed", key=f"localhost:{account}", dry_run=True):
            raise self.validation_error("too_many_login_attempts")
        super().pre_authenticate(counted, email=account)
