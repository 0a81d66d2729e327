"""Whom allauth counts a login against: the client's address, and the account."""

from ipaddress import ip_address

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.http import HttpRequest

from accounts.models import User


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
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
        super().pre_authenticate(counted, email=f"{email} {hashed}")
