"""Reads the models of Drizzle, Mongoose and Prisma."""

import re

from memory.client.codemap.checkout import Checkout, line
from memory.client.codemap.javascript.syntax import call_line, field_text
from memory.client.codemap.javascript.tracer import Tracer
from memory.client.codemap.javascript.values import MISSING, Call, External, Function, Value

_DRIZZLE = re.compile(r"drizzle-orm/\w+-core")
_DEFINES_TABLE = re.compile(rb"(?:pg|mysql|sqlite)Table\(")


def read_drizzle(checkout: Checkout) -> None:
    """Lists each table under the name of the variable that holds it, which is the name that code uses."""
    tracer = Tracer(checkout)
    tracer.follow(_DRIZZLE, _DEFINES_TABLE)
    for call in [call for call in tracer.calls if _makes_table(call.callee)]:
        columns = call.argument(1)
        if isinstance(columns, Function):
            columns = tracer.result_of(columns)
        parent = call.node.parent
        while parent and parent.type in ("member_expression", "call_expression"):
            parent = parent.parent
        name = (parent and field_text(parent, "name")) or call.argument(0)
        if isinstance(name, str):
            fields = columns if isinstance(columns, dict) else []
            checkout.map.add_model(name, fields, call.file, line(call.node))


def _makes_table(callee: External) -> bool:
    """Whether this is `pgTable` or the like, a schema's `table`, or a function from `pgTableCreator`."""
    name = callee.name or (callee.owner.name if callee.owner else "")
    pattern = r"\w+Table|table" if callee.name else r"\w+TableCreator"
    return bool(_DRIZZLE.fullmatch(callee.package) and re.fullmatch(pattern, name))


_MONGOOSE = re.compile("mongoose")
_DEFINES_MODEL = re.compile(rb"Schema\b|\bmodel[<(]")


def read_mongoose(checkout: Checkout) -> None:
    tracer = Tracer(checkout)
    tracer.follow(_MONGOOSE, _DEFINES_MODEL)
    fields: dict[External | None, list[str]] = {}

    def fields_of(value: Value) -> list[str]:
        if isinstance(value, External):
            return fields.get(value, [])
        return list(value) if isinstance(value, dict) else []

    for call in tracer.calls:
        if call.callee.package != "mongoose":
            continue
        action, owner, name = call.callee.name, call.callee.owner, call.argument(0)
        if action == "Schema":
            fields[call.result] = fields_of(call.argument(0)) + _timestamps(call)
        elif action in ("add", "clone", "plugin", "index", "set", "pre", "post") and owner in fields:
            fields[call.result] = list(fields[owner]) if action == "clone" else fields[owner]
            if action == "add":
                fields[owner] += fields_of(call.argument(0))
        # `model(name)` with no schema only looks up an existing model.
        elif action in ("model", "discriminator") and call.argument(1) is not MISSING:
            at = call_line(call.node)
            if not isinstance(name, str):
                checkout.map.warn(call.file, "name unresolved, so this model is left out", at)
                continue
            fields[call.result] = fields.get(owner, []) + fields_of(call.argument(1))
            checkout.map.add_model(name, fields[call.result], call.file, at)


def _timestamps(schema: Call) -> list[str]:
    options = schema.argument(1)
    setting = options.get("timestamps") if isinstance(options, dict) else None
    if not isinstance(setting, dict):
        return ["createdAt", "updatedAt"] if setting == "true" else []
    names = {stamp: setting.get(stamp, "true") for stamp in ("createdAt", "updatedAt")}
    return [stamp if name == "true" else name for stamp, name in names.items() if isinstance(name, str)]


_MODEL = re.compile(r"\s*model\s+(\w+)\s*\{")
_FIELD = re.compile(r"\s*(\w+)\s+\w")
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)


def read_prisma(checkout: Checkout) -> None:
    """Reads `.prisma` files line by line, since that language has one declaration on each line."""
    for path in checkout.files(".prisma"):
        source = checkout.source(path).decode("utf-8-sig", errors="replace")
        code = _STRING_OR_COMMENT.sub(lambda match: "\n" * match[0].count("\n"), source)
        name, start, fields = "", 0, list[str]()
        for number, row in enumerate(code.split("\n"), start=1):
            if opening := _MODEL.match(row):
                name, start, fields, row = opening[1], number, [], row[opening.end() :]
            if name and (field := _FIELD.match(row)):
                fields.append(field[1])
            if name and "}" in row:
                checkout.map.add_model(name, fields, path, start)
                name = ""
        if name:
            checkout.map.warn(path, "does not parse, so the map may miss some of it", start)
