"""From a file's bytes to an export of the right shape."""

import re
from typing import Literal, TypeVar

from pydantic import BaseModel, StrictInt, ValidationError

from accounts.refusals import Invalid
from memory.formats.export.shape import FORMAT, VERSION, VERSIONS, Export, Export2
from memory.formats.uploads import decode

Shape = TypeVar("Shape", bound=BaseModel)

_AN_OBJECT = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{")
_DECLARATION = re.compile(rf'"format"\s*:\s*"{FORMAT}"'.encode(), re.IGNORECASE)
_SHOWN_NAME_CHARS = 20


class _Declaration(BaseModel):
    """What every version of the format has in common."""

    format: Literal["carryover"]
    version: StrictInt


def is_export(data: bytes) -> bool:
    """Without parsing, so that an export which was cut short is still reported as one."""
    return bool(_AN_OBJECT.match(data) and _DECLARATION.search(data))


def parse_export(name: str, data: bytes) -> Export:
    text = decode(name, data)
    version = _parse(name, text, _Declaration).version
    if version not in VERSIONS:
        advice = "Upgrade Carryover to import it." if version > VERSION else "No release wrote that."
        raise Invalid(
            f"{name} is an export of version {version}, and this server reads up to {VERSION}. {advice}",
            field="file",
        )
    return _parse(name, text, Export if version == 1 else Export2)


def _parse(name: str, text: str, shape: type[Shape]) -> Shape:
    try:
        return shape.model_validate_json(text)
    except ValidationError as failure:
        error = failure.errors(include_input=False)[0]
    steps = (
        f"[{step}]" if isinstance(step, int) else f".{step[:_SHOWN_NAME_CHARS]}" for step in error["loc"]
    )
    place = ", ".join(filter(None, [name, "".join(steps).removeprefix(".")]))
    cause = "An export has no such field" if error["type"] == "extra_forbidden" else error["msg"]
    raise Invalid(f"{place}: {cause}.", field="file")
