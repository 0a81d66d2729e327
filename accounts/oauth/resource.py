"""Describes `/mcp` as OAuth's protected resource. Access tokens work nowhere else."""

from urllib.parse import urlsplit

from django.http import HttpRequest, QueryDict

from accounts.web.pages import absolute_url

PATH = "/mcp"


def challenge(request: HttpRequest) -> str:
    """The `WWW-Authenticate` header. It repeats the request's path and query, which clients compare."""
    metadata = absolute_url(request, f"/.well-known/oauth-protected-resource{request.get_full_path()}")
    error = ', error="invalid_token"' if "Authorization" in request.headers else ""
    return f'Bearer realm="Carryover", resource_metadata="{metadata}"{error}'


def is_ours(request: HttpRequest, query: QueryDict) -> bool:
    """Whether each `resource` parameter is this server's `/mcp`. A request with none is accepted."""
    ours = absolute_url(request, PATH).lower()
    return all(uri.partition("?")[0].removesuffix("/").lower() == ours for uri in query.getlist("resource"))


def wrong_resource_message(request: HttpRequest) -> str:
    return f"The resource must be {absolute_url(request, PATH)}: this server gives access to no other."


def wanted_project(query: QueryDict) -> str:
    return QueryDict(urlsplit(query.get("resource", "")).query).get("project", "")
