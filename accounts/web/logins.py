"""Adapts allauth's login: how failed attempts are counted, and which page opens after a login."""

from ipaddress import ip_address

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import ratelimit
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from accounts import invitations, keys
from accounts.models import User
from accounts.web.pages import current_user

# The invitation link that this browser opened before it logged in.
INVITATION_COOKIE = "invitation"


def after_login(request: HttpRequest) -> str:
    """Returns the page to open after a login that has no `next` parameter."""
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

    def set_password(self, user: User, password: str) -> None:
        super().set_password(user, password)
        keys.revoke_grants(user)

    def get_client_ip(self, request: HttpRequest) -> str:
        """Follows X-Forwarded-For back only through trusted proxies. allauth would trust any caller's."""
        client: str = request.META["REMOTE_ADDR"]
        for hop in [client, *reversed(request.headers.get("X-Forwarded-For", "").split(","))]:
            try:
                address = ip_address(hop.strip())
            except ValueError:
                break
            # A socket that listens on both IPv4 and IPv6 reports an IPv4 client as an IPv6 address.
            address = getattr(address, "ipv4_mapped", None) or address
            client = str(address)
            if not any(address in network for network in settings.TRUSTED_PROXIES):
                break
        return client

    def pre_authenticate(self, request: HttpRequest, email: str = "", **credentials: str) -> None:
        # allauth counts attempts for each Host header, so varying its port would give unlimited attempts.
        counted = HttpRequest()
        counted.META = {**request.META, "HTTP_HOST": "localhost"}
        # The counter's key includes the password's hash, so that resetting the password ends a lockout.
        hashed = User.objects.filter(email=email.lower()).values_list("password", flat=True).first()
        account = f"{email} {hashed}".lower()
        # Refuse a locked account here. allauth would also count the attempt against the IP address, and a
        # password reset does not clear that count.
        if not ratelimit.consume(counted, action="login_failed", key=f"localhost:{account}", dry_run=True):
            raise self.validation_error("too_many_login_attempts")
        super().pre_authenticate(counted, email=account)
