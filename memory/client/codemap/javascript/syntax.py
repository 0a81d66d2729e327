"""Helpers for reading JavaScript and TypeScript syntax trees, including recognizing guards by name."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from memory.client.codemap.syntax import field, field_text, parts, text

SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs")
FUNCTIONS = {"arrow_function", "function_expression", "function_declaration", "method_definition"}
CLASSES = {"class", "class_declaration", "abstract_class_declaration"}
DECLARATIONS = {"lexical_declaration", "variable_declaration"}
# These expressions have the value of the expression inside them.
WRAPPERS = {
    "parenthesized_expression",
    "await_expression",
    "as_expression",
    "satisfies_expression",
    "non_null_expression",
}


def unwrap(node: Node) -> Node:
    while node.type in WRAPPERS and (inner := parts(node)):
        node = inner[0]
    return node


def top_level(root: Node) -> Iterator[tuple[str, Node]]:
    """Each name that a file declares, with its definition. A default export with no name is `default`."""
    for statement in parts(root):
        node = field(statement, "declaration", "value") if statement.type == "export_statement" else statement
        if node is None:
            continue
        if node.type in DECLARATIONS:
            for declarator in parts(node):
                if value := field(declarator, "value"):
                    yield field_text(declarator, "name"), unwrap(value)
        elif node is not statement or node.type in FUNCTIONS | CLASSES:
            yield field_text(node, "name") or "default", unwrap(node)


_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_GUARD = re.compile(
    r"\b(p?auth[nz]?|authenticat\w+|authori[sz]\w+|authed|jwt|protect(ed)?|guard|restrict(ed)?|permit|acl|rbac"
    r"|permissions?|(logged|signed) in|login required|admin only|api key"
    r"|(is|has|only|requires?|ensure|check|verify|needs?)( \w+)? (admin|roles?|login|token|scopes?|owner)"
    r"|(requires?|ensure|verify) (user|session)|validate (access )?token)\b"
)
_NOT_A_GUARD = re.compile(
    r"\b(limit\w*|csrf|xsrf|captcha|schema|validat(ion|or)s?|router|routes|not|guest)\b"
)
# A member of an object with such a name is a guard, as in `auth.required`, unless it is a sign-in step.
_GUARD_OWNER = re.compile(r"auth(entication|orization| middlewares?| jwt)?")
_SIGN_IN_STEP = re.compile(r"(log|sign) ?(in|out|up)|register|callback|init\w*|session|handler")
_PLAIN_ARGUMENTS = {"string", "identifier", "member_expression", "array"}


def guard_name(node: Node) -> str | None:
    """A label for the middleware or wrapper, if its name suggests that it checks who is calling.

    Option objects are left out of the label, because they can hold secrets.
    """
    node = unwrap(node)
    callee = field(node, "function") or node
    if callee.type not in ("identifier", "member_expression"):
        return None
    name = "".join(text(callee).split())
    if not re.fullmatch(r"[\w$.]+", name):
        return None
    *owners, last = (" ".join(_WORD.findall(part)).lower() for part in name.split("."))
    by_owner = any(map(_GUARD_OWNER.fullmatch, owners)) and not _SIGN_IN_STEP.fullmatch(last)
    if _NOT_A_GUARD.search(last) or not (by_owner or _GUARD.search(last)):
        return None
    if callee is node:
        return name
    shown = [
        " ".join(text(argument).split()) if argument.type in _PLAIN_ARGUMENTS else "…"
        for argument in parts(field(node, "arguments"))
    ]
    return f"{name}({', '.join(each if len(each) <= 60 else '…' for each in shown)})"
