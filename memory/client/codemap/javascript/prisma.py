"""Prisma models. The schema language has one declaration a line."""

import re

from memory.client.codemap.checkout import Checkout
from memory.client.codemap.shapes import Collector, Model

_MODEL = re.compile(r"\s*model\s+(\w+)\s*\{")
_FIELD = re.compile(r"\s*(\w+)\s+\w")
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)


def read(checkout: Checkout, found: Collector) -> None:
    for path in checkout.files(".prisma"):
        source = checkout.source(path).decode("utf-8-sig", errors="replace")
        code = _STRING_OR_COMMENT.sub(lambda match: "\n" * match[0].count("\n"), source)
        model = None
        for number, row in enumerate(code.split("\n"), start=1):
            if opening := _MODEL.match(row):
                model, row = Model(opening[1], [], path, number), row[opening.end() :]
            if model and (field := _FIELD.match(row)):
                model.fields.append(field[1])
            if model and "}" in row:
                found.add(model)
                model = None
        if model:
            found.warn(path, "does not parse, so the map may miss some of it", model.line)
