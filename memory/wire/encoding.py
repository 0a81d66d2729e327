import json


def encode(shape: object) -> bytes:
    """Compact UTF-8 JSON. A lone surrogate, as in the name of an upload, becomes a question mark."""
    return json.dumps(shape, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
