"""Turning a plain function into a REST route: its inputs, its scope and its error replies.

A handler takes `actor`, then `scope` if it is under a project or the organization, then its inputs as
django-ninja declares them. Its return annotation is published as the reply's schema. A GET handler also
answers HEAD, and can take `is_head` to tell the two apart.
"""

import inspect
import logging
from collections.abc import Callable, Sequence
from typing import Annotated, Any, NotRequired, TypeVar, get_args

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from ninja import Router
from ninja.errors import HttpError, ValidationError
from ninja.params.functions import Path
from pydantic.alias_generators import to_camel
from typing_extensions import TypedDict

from memory.common.refusals import Invalid, LimitTooLow, NotFound, Refusal, StaleEdit
from memory.core.access import organization_scope, project_scope
from memory.wire.http import as_refusal, encode, invalid_input, refusal_reply
from memory.wire.inputs import JsonBody, Params
from memory.wire.values import doc

logger = logging.getLogger(__name__)


class Error(TypedDict):
    error: Annotated[str, doc("A code, named in the description of each status.")]
    message: Annotated[str, doc("A sentence that names the cause.")]
    field: NotRequired[Annotated[str, doc("The input at fault, if one is.")]]
    neededLimit: NotRequired[Annotated[int, doc("With `memory_full`: a limit that would fit the import.")]]
    version: NotRequired[Annotated[int, doc("With `stale_edit`: the current version.")]]
    title: NotRequired[Annotated[str, doc("With `stale_edit` on a memory: the current title.")]]
    content: NotRequired[Annotated[str, doc("With `stale_edit`: the current text.")]]


READ_ERRORS = {
    400: "`invalid`, `secret_found` for a write, or `choose_user` for an import",
    401: "`unauthorized`",
    403: "`forbidden`",
    404: "`not_found`",
    413: "`too_large`",
    414: "`too_large`: the URL is too long",
    429: "`rate_limited`: the `Retry-After` header has the seconds to wait",
    503: "`unavailable`",
}
WRITE_ERRORS = {**READ_ERRORS, 409: "`memory_full`, `stale_edit`, `duplicate` or `limit_reached`"}


# The REST names of those inputs that are not simply the core's name in camelCase.
_REST_NAMES = {"query": "q"}


def error_reply(request: HttpRequest, failure: Any) -> HttpResponse:
    refusal = _as_refusal(failure)
    if refusal.status >= 500:
        logger.error(
            "%s %s failed", request.method, getattr(request.resolver_match, "route", ""), exc_info=failure
        )
    return refusal_reply(refusal, _error(refusal))


def _as_refusal(failure: BaseException | None) -> Refusal:
    match failure:
        case HttpError():
            # Ninja wraps the body parser's exception in an HttpError, so report the original.
            return _as_refusal(failure.__cause__)
        case ValidationError():
            return _invalid_input(failure.errors[0])
        case Http404():
            return NotFound("There is no such path. Paths have no trailing slash; /api/v1/docs lists them.")
    return as_refusal(failure)


def _invalid_input(error: dict[str, Any]) -> Invalid:
    source, *path = error["loc"]
    if source == "file":
        return Invalid.about(path[0], "is required, as a multipart/form-data upload.")
    # Ninja starts the location with the handler's argument name, except for a lone query or form parameter.
    names = path[1:] if source == "body" or len(path) > 1 else path
    if not names:
        return Invalid("The body is missing: send a JSON object.")
    return invalid_input(".".join(map(str, names)), error)


def _error(refusal: Refusal) -> Error:
    error: Error = {"error": refusal.code, "message": refusal.message}
    if refusal.field:
        first, dot, rest = refusal.field.partition(".")
        error["field"] = (_REST_NAMES.get(first) or to_camel(first)) + dot + rest
        error["message"] = refusal.naming(error["field"])
    if isinstance(refusal, LimitTooLow):
        error["neededLimit"] = refusal.needed_limit
    if isinstance(refusal, StaleEdit):
        error["version"], error["content"] = refusal.version, refusal.content
        if refusal.title:
            error["title"] = refusal.title
    return error


Handler = TypeVar("Handler", bound=Callable[..., Any])


_PROJECT, _ORGANIZATION = "/projects/{project}", "/organization"
# The URL prefixes under which a route can be published.
ROOT, PROJECT, BOTH = [""], [_PROJECT], [_PROJECT, _ORGANIZATION]

_REQUEST = inspect.Parameter("request", inspect.Parameter.POSITIONAL_OR_KEYWORD)
_ERROR_CONTENT = {"application/json": {"schema": {"$ref": f"#/components/schemas/{Error.__name__}"}}}


router = Router()


def route(
    method: str,
    path: str,
    under: Sequence[str] = PROJECT,
    *,
    status: int = 200,
    also_gives: Sequence[str] = (),
    only_reads: bool = False,
) -> Callable[[Handler], Handler]:
    """Register a handler for a method and path, under a project, the organization, or both.

    `also_gives` lists the other media types that it can return. `only_reads` marks a POST that needs only
    read access.
    """

    def register(handler: Handler) -> Handler:
        # The API docs list each module's routes under its name.
        topic = handler.__module__.rpartition(".")[2].replace("_", " ").capitalize()
        returns = inspect.signature(handler).return_annotation
        errors = READ_ERRORS if method == "GET" else WRITE_ERRORS
        responses = {
            status: {"content": {media: {"schema": {"type": "string"}} for media in also_gives}},
            **{code: {"description": text, "content": _ERROR_CONTENT} for code, text in errors.items()},
        }
        for prefix in under:
            name = handler.__name__ + ("_of_organization" if prefix == _ORGANIZATION else "")
            router.add_api_operation(
                prefix + path,
                [method],
                _as_view(handler, prefix, status, only_reads or method == "GET"),
                response={status: get_args(returns)[0] if also_gives else returns, 400: Error},
                operation_id=name,
                tags=[topic],
                by_alias=True,
                url_name=name,
                summary=handler.__name__.replace("_", " ").capitalize(),
                description=inspect.getdoc(handler),
                openapi_extra={"responses": responses},
            )
        return handler

    return register


def _as_view(
    handler: Callable[..., Any], prefix: str, status: int, only_reads: bool
) -> Callable[..., HttpResponseBase]:
    """Wraps a handler in a view whose signature tells ninja which inputs to parse."""

    def view(request: Any, **inputs: Any) -> HttpResponseBase:
        actor = request.auth
        if prefix == _PROJECT:
            inputs["scope"] = project_scope(actor, inputs.pop("project"), to_read=only_reads)
        elif prefix == _ORGANIZATION:
            inputs["scope"] = organization_scope(actor)
        for given in inputs.values():
            # Ninja drops unknown query and form parameters before validation, so check their spelling here.
            if isinstance(given, Params) and not isinstance(given, JsonBody):
                given.refuse_misspelled([*request.GET, *(request.POST if request.FILES else ())])
        if "is_head" in declared:
            # `request.method` says GET for a HEAD request too.
            inputs["is_head"] = request.META["REQUEST_METHOD"] == "HEAD"
        reply = handler(actor, **inputs)
        if isinstance(reply, HttpResponseBase):
            return reply
        # Return an HttpResponse, so that ninja does not validate the reply a second time.
        return HttpResponse(encode(reply), status=status, content_type="application/json")

    declared = inspect.signature(handler).parameters
    supplied = ("actor", "scope", "is_head")
    inputs = [p.replace(kind=p.KEYWORD_ONLY) for p in declared.values() if p.name not in supplied]
    if prefix == _PROJECT:
        ref = Path(description="The project's UUID or short id.")
        inputs.insert(
            0, inspect.Parameter("project", inspect.Parameter.KEYWORD_ONLY, default=ref, annotation=str)
        )
    view.__signature__ = inspect.Signature([_REQUEST, *inputs])  # type: ignore[attr-defined]
    return view
