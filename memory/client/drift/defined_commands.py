"""The make targets and package scripts that a file defines."""

import json
import re

from memory.common.checkout_names import NameKind

_MAKEFILE = re.compile(r"(?:^|/)(?:GNUm|[Mm])akefile(?:\.\w+)?$|\.mk$")
_RULE = re.compile(r"^([^\s:=#][^:=#\n]*)::?(?![:=])", re.MULTILINE)


def kind_defined_in(path: str) -> NameKind | None:
    if path.rpartition("/")[2] == "package.json":
        return NameKind.SCRIPT
    return NameKind.TARGET if _MAKEFILE.search(path) else None


def commands_in(kind: NameKind, data: bytes) -> set[str]:
    """A pattern rule keeps its `%`, which also stands for a variable in a target's name."""
    text = data.decode("utf-8-sig", errors="replace")
    if kind == NameKind.TARGET:
        rules = _RULE.findall(re.sub(r"\$[({][^(){}\n]*[)}]", "%", text.replace("\\\n", " ")))
        return {target for targets in rules for target in targets.split() if target.strip("%/.")}
    try:
        return set(json.loads(text)["scripts"].keys())
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return set()
