"""Mongoose models, with the fields of their schemas."""

import re

from memory.client.codemap.checkout import Checkout
from memory.client.codemap.javascript.syntax import call_line
from memory.client.codemap.javascript.tracer import Tracer
from memory.client.codemap.javascript.values import MISSING, Call, Outside, Value
from memory.client.codemap.shapes import Collector, Model

_PACKAGE = re.compile("mongoose")
_DEFINES_MODEL = re.compile(rb"Schema\b|\bmodel[<(]")


def read(checkout: Checkout, found: Collector) -> None:
    tracer = Tracer(checkout, found)
    tracer.follow(_PACKAGE, _DEFINES_MODEL)
    fields: dict[Outside | None, list[str]] = {}

    def fields_of(value: Value) -> list[str]:
        if isinstance(value, Outside):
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
        # With a name alone, `model` looks a model up.
        elif action in ("model", "discriminator") and call.argument(1) is not MISSING:
            if not isinstance(name, str):
                found.warn(call.file, "name unresolved, so this model is left out", call_line(call.node))
                continue
            fields[call.result] = fields.get(owner, []) + fields_of(call.argument(1))
            found.add(Model(name, fields[call.result], call.file, call_line(call.node)))


def _timestamps(schema: Call) -> list[str]:
    options = schema.argument(1)
    setting = options.get("timestamps") if isinstance(options, dict) else None
    if not isinstance(setting, dict):
        return ["createdAt", "updatedAt"] if setting == "true" else []
    names = {stamp: setting.get(stamp, "true") for stamp in ("createdAt", "updatedAt")}
    return [stamp if name == "true" else name for stamp, name in names.items() if isinstance(name, str)]
