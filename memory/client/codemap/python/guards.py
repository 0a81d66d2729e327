"""Tells a check of identity or permission by its name."""

import re
from collections.abc import Iterable

from memory.client.codemap.python.scopes import Expr, last_name
from memory.common.code_maps import NO_AUTH

_GUARD = re.compile(
    r"auth(?!or(?!i[sz]))|permission|passes_?test|jwt|api_?key|superuser|sudo|bearer|current_?\w*(user|admin)"
    r"|(login|admin|staff|member|roles?|token|scopes?|user)_?(required|only|accepted)"
    r"|(require[sd]?|verify|check|validate)_?(login|admin|staff|role|token|scope|user|key)",
    re.IGNORECASE,
)
_NO_GUARD = re.compile(
    r"exempt|not_required|^(no|skip)_|(service|repo|repository|settings|config|client|form|_classes)$",
    re.IGNORECASE,
)


def is_guard(name: str) -> bool:
    return bool(_GUARD.search(name)) and not _NO_GUARD.search(name)


def guards(candidates: Iterable[Expr]) -> list[str]:
    return [expr.label for expr in candidates if is_guard(last_name(expr.node))]


def describe(labels: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(labels)) or NO_AUTH
