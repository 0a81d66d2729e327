"""How deep JSON may go."""

from memory.rules.limits import JSON_DEPTH

TOO_DEEP = f"nested too deeply: it may have {JSON_DEPTH} levels"


def is_too_deep(value: object) -> bool:
    """Whether parsed JSON has more than `JSON_DEPTH` arrays and objects inside one another."""
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(JSON_DEPTH):
        if not level:
            break
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, (dict, list))
        ]
    return bool(level)
