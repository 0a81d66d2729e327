"""Whom allauth counts a failed login against."""

from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: str) -> str:
        """The email alone. allauth adds the Host header, whose port a caller can vary for fresh attempts."""
        return credentials.get("email", "").lower()
