"""The client's own address, behind a reverse proxy."""

from ipaddress import ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

from config.htmx import Handler


def client_address(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        if forwarded := request.META.get("HTTP_X_FORWARDED_FOR"):
            request.META["REMOTE_ADDR"] = _nearest_stranger(request.META["REMOTE_ADDR"], forwarded)
        return get_response(request)

    return middleware


def _nearest_stranger(peer: str, forwarded: str) -> str:
    """Each proxy appends who called it, so all left of the last untrusted address is the client's word."""
    for hop in [peer, *reversed(forwarded.split(","))]:
        try:
            address = ip_address(hop.strip())
        except ValueError:
            break
        # A socket that listens on both families spells IPv4 peers as IPv6.
        address = getattr(address, "ipv4_mapped", None) or address
        peer = str(address)
        if not any(address in network for network in settings.TRUSTED_PROXIES):
            break
    return peer
