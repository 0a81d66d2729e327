"""Follows constants, imports, functions and classes through syntax trees, and lists the calls into packages.

Nothing is run. Every branch is followed once, a loop once for each known element, and recursion not at all.
"""

import re

from tree_sitter import Node

from memory.client.codemap.checkout import Checkout, text
from memory.client.codemap.javascript.calls import Calls, parameters
from memory.client.codemap.javascript.evaluation import MAX_STEPS_PER_FILE
from memory.client.codemap.javascript.syntax import CLASSES, DECLARATIONS, FUNCTIONS
from memory.client.codemap.javascript.values import Function, Item, Value
from memory.client.codemap.shapes import Collector

_BRANCHES = {"if_statement", "switch_statement", "for_statement", "while_statement"}
_SEQUENCES = {
    "expression_statement",
    "sequence_expression",
    "unary_expression",
    "else_clause",
    "try_statement",
    "finally_clause",
    "switch_body",
    "switch_case",
    "switch_default",
}


class Tracer(Calls):
    def __init__(self, checkout: Checkout, found: Collector) -> None:
        super().__init__(checkout, found)
        self._rules = {
            **dict.fromkeys(FUNCTIONS, self._function),
            **dict.fromkeys(CLASSES, self._class),
            **dict.fromkeys(DECLARATIONS, self._declaration),
            **dict.fromkeys(_BRANCHES, self._branch),
            **dict.fromkeys(_SEQUENCES, self._sequence),
            **dict.fromkeys(["identifier", "shorthand_property_identifier", "this"], self._name),
            **dict.fromkeys(["string", "template_string"], self._string),
            **dict.fromkeys(["member_expression", "subscript_expression"], self._access),
            **dict.fromkeys(["call_expression", "new_expression"], self._call),
            **dict.fromkeys(["assignment_expression", "augmented_assignment_expression"], self._assignment),
            "statement_block": lambda node, scope: self._block(node, scope.inner()),
            "number": lambda node, scope: text(node),
            "true": lambda node, scope: "true",
            "array": self._items,
            "object": self._object,
            "enum_declaration": self._enum,
            "binary_expression": self._binary,
            "ternary_expression": self._ternary,
            "for_in_statement": self._loop,
            "return_statement": self._return,
            "import_statement": self._import,
            "export_statement": self._export,
        }

    def follow(self, package: re.Pattern[str], of_interest: re.Pattern[bytes]) -> list[str]:
        """Traces and returns the files that use a package. Functions of interest count even if uncalled."""
        users = self._imports.users_of(package)
        for path in users:
            self.module(path)
        for function in self._uncalled:
            node = function.node
            if node not in self._entered and of_interest.search(node.text or b""):
                self.result_of(function)
        return users

    def constant(self, path: str, node: Node) -> Value:
        """The value of an expression that uses only its file's top-level names."""
        return self._value(node, self.module(path))

    def result_of(self, function: Function) -> Value:
        """What a function gives for arguments that are not known."""
        self._steps = MAX_STEPS_PER_FILE
        unknown = [Item(None, node) for node in parameters(function.node)]
        return self._apply(function, unknown)
