"""The base of every reply: a shape that fills itself from an object's attributes, and is sent in camelCase.

Plain pydantic, since django-ninja's `Schema` reads each attribute through Python code. A shape has no
docstring unless it is meant to be published.
"""

from collections.abc import Callable
from typing import Any, Self

from pydantic import AliasGenerator, AliasPath, BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel


def _require_constants(schema: dict[str, Any]) -> None:
    """A default is a constant that is always sent."""
    fields, required = schema["properties"], schema.get("required", ())
    schema["required"] = [name for name in fields if fields[name].pop("default", None) or name in required]


class Reply(BaseModel):
    model_config = ConfigDict(
        from_attributes=True,
        alias_generator=AliasGenerator(serialization_alias=to_camel),
        serialize_by_alias=True,
        json_schema_extra=_require_constants,
    )

    @classmethod
    def of(cls, source: object = None, /, **more: object) -> Self:
        """`more` adds to the source's attributes, or stands in for them."""
        return cls.model_validate(_Beside(source, more) if more else source)


class _Beside:
    def __init__(self, source: object, more: dict[str, object]) -> None:
        vars(self).update(more, _source=source)

    def __getattr__(self, name: str) -> object:
        return getattr(self._source, name)


def at(path: str) -> Any:
    """Where a field is read from, if not from the attribute of its own name: `entry.title`."""
    return Field(validation_alias=AliasPath(*path.split(".")))


def via(convert: Callable[..., object]) -> Any:
    """What turns the value read into the value sent. A second argument has the earlier fields as `data`."""
    return BeforeValidator(convert)
