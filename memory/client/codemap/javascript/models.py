"""Reads the models of Drizzle, Mongoose and Prisma."""

import re

from memory.client.codemap.checkout import DOES_NOT_PARSE, Checkout
from memory.client.codemap.javascript.tracer import JavaScriptTracer
from memory.client.codemap.syntax import field_text, line
from memory.client.codemap.values import MISSING, Call, Function, Value

_DRIZZLE = re.compile(r"drizzle-orm/\w+-core")
# `pgTable` or the like, a schema's `table`, or a function that `pgTableCreator` returned.
_MAKES_TABLE = re.compile(rf"{_DRIZZLE.pattern}.*\.(\w+Table|table|\w+TableCreator\(\))\(\)")
_DEFINES_TABLE = re.compile(rb"(?:pg|mysql|sqlite)Table\(")


def read_drizzle(checkout: Checkout) -> None:
    """Lists each table under the name of the variable that holds it, which is the name that code uses."""
    tracer = JavaScriptTracer(checkout)
    tracer.follow(_DRIZZLE, _DEFINES_TABLE)
    for call in [call for call in tracer.calls if _MAKES_TABLE.fullmatch(call.path)]:
        columns = call.argument(1)
        if isinstance(columns, Function):
            columns = tracer.result_of(columns)
        parent = call.node.parent
        while parent and parent.type in ("member_expression", "call_expression"):
            parent = parent.parent
        name = (parent and field_text(parent, "name")) or call.argument(0)
        if isinstance(name, str):
            fields = columns if isinstance(columns, dict) else []
            checkout.map.add_model(name, fields, (call.location[0], line(call.node)))


_MONGOOSE = re.compile("mongoose")
_DEFINES_MODEL = re.compile(rb"Schema\b|\bmodel[<(]")


def read_mongoose(checkout: Checkout) -> None:
    tracer = JavaScriptTracer(checkout)
    tracer.follow(_MONGOOSE, _DEFINES_MODEL)
    # The field names of each schema and model, by the call that returned it.
    fields: dict[object, list[str]] = {}

    def fields_of(value: Value) -> list[str]:
        if isinstance(value, Call):
            return fields.get(value, [])
        return list(value) if isinstance(value, dict) else []

    for call in tracer.calls:
        if not call.path.startswith("mongoose."):
            continue
        if call.name == "Schema":
            fields[call] = fields_of(call.argument(0)) + _timestamps(call)
        elif call.name in ("add", "clone", "plugin", "index", "set", "pre", "post") and call.owner in fields:
            fields[call] = list(fields[call.owner]) if call.name == "clone" else fields[call.owner]
            if call.name == "add":
                fields[call] += fields_of(call.argument(0))
        # `model(name)` with no schema only looks up an existing model.
        elif call.name in ("model", "discriminator") and call.argument(1) is not MISSING:
            if name := call.string(0):
                fields[call] = fields_of(call.owner) + fields_of(call.argument(1))
                checkout.map.add_model(name, fields[call], call.location)
            else:
                checkout.map.warn_at(call.location, "name unresolved, so this model is left out")


def _timestamps(schema: Call) -> list[str]:
    """The fields that a schema's `timestamps` option adds. The option can rename or omit each one."""
    options = schema.argument(1)
    setting = options.get("timestamps") if isinstance(options, dict) else None
    if not isinstance(setting, dict):
        return ["createdAt", "updatedAt"] if setting is True else []
    names = {stamp: setting.get(stamp, True) for stamp in ("createdAt", "updatedAt")}
    chosen = [stamp if name is True else name for stamp, name in names.items()]
    return [name for name in chosen if isinstance(name, str)]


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
                checkout.map.add_model(name, fields, (path, start))
                name = ""
        if name:
            checkout.map.warn_at((path, start), DOES_NOT_PARSE)
