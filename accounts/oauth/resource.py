"""`/mcp` as OAuth's protected resource: the only thing that an access token is for."""

from urllib.parse import urlsplit

from django.http import HttpRequest, QueryDict

from accounts.web.pages import absolute_url

PATH = "/mcp"


def challenge(request: HttpRequest) -> str:
    """The metadata's address ends in the path and query as typed, which clients compare with `resource`."""
    metadata = absolute_url(request, f"/.well-known/oauth-protected-resource{request.get_full_path()}")
    error = ', error="invalid_token"' if "Authorization" in request.headers else ""
    return f'Bearer realm="Carryover", resource_metadata="{metadata}"{error}'


def is_ours(request: HttpRequest, asked: QueryDict) -> bool:
    """A request that names no resource passes: older clients send none, and there is no other."""
    ours = absolute_url(request, PATH).lower()
    return all(uri.partition("?")[0].removesuffix("/").lower() == ours for uri in asked.getlist("resource"))


def only_ours(request: HttpRequest) -> str:
    return f"The resource must be {absolute_url(request, PATH)}: this server gives access to no other."


def wanted_project(asked: QueryDict) -> str:
    return QueryDict(urlsplit(asked.get("resource", "")).query).get("project", "")
