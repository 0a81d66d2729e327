import json

from pydantic import BaseModel
from pydantic_core import PydanticSerializationError, to_json


def encode(shape: object) -> bytes:
    """Compact UTF-8 JSON. A lone surrogate, as in the name of an upload, becomes a question mark."""
    try:
        return to_json(shape)
    except PydanticSerializationError:
        text = json.dumps(shape, ensure_ascii=False, separators=(",", ":"), default=_plain)
        return text.encode(errors="replace")


def _plain(value: object) -> object:
    return value.model_dump() if isinstance(value, BaseModel) else str(value)
