"""Drizzle tables, under the names that the code knows them by."""

import re

from memory.client.codemap.checkout import Checkout, line
from memory.client.codemap.javascript.syntax import field_text
from memory.client.codemap.javascript.tracer import Tracer
from memory.client.codemap.javascript.values import Function, Outside
from memory.client.codemap.shapes import Collector, Model

_PACKAGE = re.compile(r"drizzle-orm/\w+-core")
_DEFINES_TABLE = re.compile(rb"(?:pg|mysql|sqlite)Table\(")


def read(checkout: Checkout, found: Collector) -> None:
    tracer = Tracer(checkout, found)
    tracer.follow(_PACKAGE, _DEFINES_TABLE)
    for call in [call for call in tracer.calls if _makes_table(call.callee)]:
        columns = call.argument(1)
        if isinstance(columns, Function):
            columns = tracer.result_of(columns)
        parent = call.node.parent
        while parent and parent.type in ("member_expression", "call_expression"):
            parent = parent.parent
        name = (parent and field_text(parent, "name")) or call.argument(0)
        if isinstance(name, str):
            found.add(
                Model(name, list(columns) if isinstance(columns, dict) else [], call.file, line(call.node))
            )


def _makes_table(callee: Outside) -> bool:
    """`pgTable`, a schema's `table`, or what `pgTableCreator` returns."""
    name = callee.name or (callee.owner.name if callee.owner else "")
    pattern = r"\w+Table|table" if callee.name else r"\w+TableCreator"
    return bool(_PACKAGE.fullmatch(callee.package) and re.fullmatch(pattern, name))
