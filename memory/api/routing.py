"""Turning a plain function into a route.

A handler takes `actor`, then `scope` if it is under a project or the organization, then its inputs as
django-ninja declares them. It returns a wire shape, which its annotation publishes as the reply's schema.
"""

import inspect
from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Any, TypeVar, get_args

from django.http import HttpResponse, HttpResponseBase
from ninja import Router
from ninja.params.functions import Path

from memory.api.errors import READ_ERRORS, WRITE_ERRORS, Error
from memory.api.inputs import JsonBody, Params
from memory.core.access import organization_scope, project_scope
from memory.wire.encoding import encode

Handler = TypeVar("Handler", bound=Callable[..., Any])


class Under(StrEnum):
    ROOT = ""
    PROJECT = "/projects/{project}"
    ORGANIZATION = "/organization"


ROOT = (Under.ROOT,)
PROJECT = (Under.PROJECT,)
BOTH = (Under.PROJECT, Under.ORGANIZATION)

_REQUEST = inspect.Parameter("request", inspect.Parameter.POSITIONAL_OR_KEYWORD)
_ERROR_CONTENT = {"application/json": {"schema": {"$ref": f"#/components/schemas/{Error.__name__}"}}}


class Routes(Router):
    """One topic's routes. All methods of a path belong in the same one."""

    def __init__(self, topic: str) -> None:
        super().__init__(tags=[topic])

    def on(
        self,
        method: str,
        path: str,
        under: Sequence[Under] = PROJECT,
        *,
        status: int = 200,
        also_gives: Sequence[str] = (),
        only_reads: bool = False,
    ) -> Callable[[Handler], Handler]:
        """`also_gives` are the media types of a handler annotated `Shape | HttpResponse`.

        `only_reads` is for a POST that changes no more than a GET does.
        """

        def register(handler: Handler) -> Handler:
            returns = inspect.signature(handler).return_annotation
            errors = READ_ERRORS if method == "GET" else WRITE_ERRORS
            responses = {
                status: {"content": {media: {"schema": {"type": "string"}} for media in also_gives}},
                **{code: {"description": text, "content": _ERROR_CONTENT} for code, text in errors.items()},
            }
            for place in under:
                name = handler.__name__ + ("_of_organization" if place == Under.ORGANIZATION else "")
                self.add_api_operation(
                    place + path,
                    [method],
                    _view(handler, place, status, only_reads or method == "GET"),
                    response={status: get_args(returns)[0] if also_gives else returns, 400: Error},
                    operation_id=name,
                    by_alias=True,
                    url_name=name,
                    summary=handler.__name__.replace("_", " ").capitalize(),
                    description=inspect.getdoc(handler),
                    openapi_extra={"responses": responses},
                )
            return handler

        return register


def _view(
    handler: Callable[..., Any], place: Under, status: int, only_reads: bool
) -> Callable[..., HttpResponseBase]:
    def view(request: Any, **inputs: Any) -> HttpResponseBase:
        actor = request.auth
        if place == Under.PROJECT:
            inputs["scope"] = project_scope(actor, inputs.pop("project"), to_read=only_reads)
        elif place == Under.ORGANIZATION:
            inputs["scope"] = organization_scope(actor)
        for given in inputs.values():
            # Ninja drops the unknown names of a query or a form before their model sees them.
            if isinstance(given, Params) and not isinstance(given, JsonBody):
                given.refuse_misspelled([*request.GET, *(request.POST if request.FILES else ())])
        reply = handler(actor, **inputs)
        if isinstance(reply, HttpResponseBase):
            return reply
        # A finished response, so that ninja does not validate the reply a second time.
        return HttpResponse(encode(reply), status=status, content_type="application/json")

    declared = inspect.signature(handler).parameters.values()
    inputs = [p.replace(kind=p.KEYWORD_ONLY) for p in declared if p.name not in ("actor", "scope")]
    if place == Under.PROJECT:
        ref = Path(description="The project's UUID or short id.")
        inputs.insert(
            0, inspect.Parameter("project", inspect.Parameter.KEYWORD_ONLY, default=ref, annotation=str)
        )
    view.__signature__ = inspect.Signature([_REQUEST, *inputs])  # type: ignore[attr-defined]
    return view
