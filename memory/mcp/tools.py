"""Turning a plain function into an MCP tool, and the arguments that several tools take.

A handler takes `actor`, then `scope` if it works in one project, then its arguments, annotated as pydantic
fields. With `body`, it also takes the fields of a REST request, as `**fields`. Its docstring is what the
model reads. It returns one JSON object, or a list of texts.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Annotated, Any, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from accounts.actor import Actor
from accounts.projects import visible_projects
from memory.common.everyday_tools import EVERYDAY
from memory.common.refusals import Invalid, NotFound
from memory.common.rights import Right
from memory.core.access import project_scope
from memory.mcp.paging import Result, as_text
from memory.models import Scope
from memory.wire.http import invalid_input
from memory.wire.inputs import JsonBody
from memory.wire.values import doc

Handler = TypeVar("Handler", bound=Callable[..., Result | list[str]])

_PROJECTS_NAMED = 20

ProjectRef = Annotated[
    str, doc("A project's id or shortId, from list_projects. Needed only if your key covers several.")
]


class Effect(Enum):
    """What a tool does to stored data. Clients use this to decide whether to ask their user first."""

    READS = auto()
    ADDS = auto()
    OVERWRITES = auto()


class _Flat(GenerateJsonSchema):
    """Generates schemas with one type for each property, since several clients reject `anyOf` and null."""

    def nullable_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


@dataclass(frozen=True)
class Tool:
    handler: Callable[..., Result | list[str]]
    right: Right
    effect: Effect
    advice: str
    names: Mapping[str, str]
    body: type[JsonBody]

    @property
    def name(self) -> str:
        return self.handler.__name__

    @property
    def description(self) -> str:
        """An everyday tool's docstring only adds details to its wording in `EVERYDAY`."""
        opening = EVERYDAY[self.name].description if self.name in EVERYDAY else ""
        return " ".join(f"{opening} {self.handler.__doc__ or ''}".split())

    @cached_property
    def input_schema(self) -> dict[str, Any]:
        schema = self._arguments.model_json_schema(schema_generator=_Flat)
        del schema["title"]
        everyday = EVERYDAY[self.name].arguments if self.name in EVERYDAY else {}
        for name, argument in schema["properties"].items():
            _describe(argument, everyday.get(name, {}).get("description", ""))
        return schema

    @cached_property
    def _parameters(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.handler).parameters.values())

    @cached_property
    def _takes_scope(self) -> bool:
        return any(parameter.annotation is Scope for parameter in self._parameters)

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        fields: dict[str, Any] = {
            p.name: (p.annotation, ... if p.default is p.empty else p.default)
            for p in self._parameters
            if p.annotation not in (Actor, Scope) and p.kind != p.VAR_KEYWORD
        }
        types = get_type_hints(self.body, include_extras=True)
        for name, field in self.body.model_fields.items():
            fields[self.names.get(name, name)] = (types[name], ... if field.is_required() else None)
        if self._takes_scope:
            fields["project_id"] = (ProjectRef, "")
        return create_model(self.name, __config__=ConfigDict(coerce_numbers_to_str=True), **fields)

    def call(self, actor: Actor, sent: Mapping[str, Any], default_project: str) -> list[str]:
        actor.require(self.right)
        arguments = self._read(sent)
        for name in self.body.model_fields:
            if (value := arguments.pop(self.names.get(name, name))) is not None:
                arguments[name] = value
        if "project_id" in arguments and arguments.get("scope") != "organization":
            arguments["project_id"] = arguments["project_id"] or default_project
        if self._takes_scope:
            to_read = self.effect is Effect.READS
            arguments["scope"] = chosen_project(actor, arguments.pop("project_id"), to_read=to_read)
        result = self.handler(actor, **arguments)
        return result if isinstance(result, list) else [as_text(result)]

    def _read(self, sent: Mapping[str, Any]) -> dict[str, Any]:
        """Validate the arguments. Null and "" count as omitted, as some clients send every optional one."""
        required = self.input_schema.get("required", ())
        given = {name: v for name, v in sent.items() if v is not None and (v != "" or name in required)}
        known = self._arguments.model_fields
        # Replies spell this field in camelCase, and an LLM may copy that spelling.
        if "expiresAt" in given and "expires_at" in known:
            given["expires_at"] = given.pop("expiresAt")
        if unknown := [name for name in given if name not in known]:
            raise Invalid(f"{self.name} has no argument {unknown[0]!r:.60}. It takes: {', '.join(known)}.")
        try:
            return dict(self._arguments.model_validate(given))
        except ValidationError as failure:
            error = failure.errors()[0]
            raise invalid_input(".".join(map(str, error["loc"])), error) from None


def _describe(argument: dict[str, Any], wording: str) -> None:
    """Gives an argument its wording from `EVERYDAY`, unless its own description already extends that."""
    if not argument.get("description", "").startswith(wording):
        argument["description"] = wording
    # Some clients drop `maxLength`, so the limit is stated in words too.
    if "maxLength" in argument and f"{argument['maxLength']:,}" not in argument["description"]:
        argument["description"] += f" Up to {argument['maxLength']:,} characters."
    # These would only cost tokens, and some clients send "" for an argument that they leave out.
    for keyword in ("minLength", "maxItems"):
        argument.pop(keyword, None)


# Every tool by its name. `registry` imports the modules that fill it.
TOOLS: dict[str, Tool] = {}


def tool(
    right: Right,
    effect: Effect,
    *,
    advice: str = "",
    names: Mapping[str, str] = {},
    body: type[JsonBody] = JsonBody,
) -> Callable[[Handler], Handler]:
    """`advice` is a line of the server's instructions. `names` maps the core's inputs to arguments."""

    def register(handler: Handler) -> Handler:
        TOOLS[handler.__name__] = Tool(handler, right, effect, advice, names, body)
        return handler

    return register


def chosen_project(actor: Actor, ref: str, *, to_read: bool = False) -> Scope:
    """The project that `ref` names, or else the only one that the key covers."""
    if ref or actor.only_project_id:
        return project_scope(actor, ref.strip() if ref else str(actor.only_project_id), to_read=to_read)
    covered = list(visible_projects(actor).values_list("pk", "short_id")[: _PROJECTS_NAMED + 1])
    if not covered:
        raise NotFound("This organization has no project yet: a person makes one in the dashboard.")
    if len(covered) > 1:
        names = ", ".join(name for _, name in covered[:_PROJECTS_NAMED])
        more = ", and more that list_projects has" if len(covered) > _PROJECTS_NAMED else ""
        raise Invalid(f"Your key covers several projects, so project_id is required: {names}{more}.")
    return project_scope(actor, str(covered[0][0]), to_read=to_read)
