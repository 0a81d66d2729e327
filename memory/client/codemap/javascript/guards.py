"""Tells by its name whether a middleware or a wrapper checks who is calling."""

import re

from tree_sitter import Node

from memory.client.codemap.checkout import text
from memory.client.codemap.javascript.syntax import field, parts, unwrap

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_GUARD = re.compile(
    r"\b(p?auth[nz]?|authenticat\w+|authori[sz]\w+|authed|jwt|protect(ed)?|guard|restrict(ed)?|permit|acl|rbac"
    r"|permissions?|(logged|signed) in|login required|admin only|api key"
    r"|(is|has|only|requires?|ensure|check|verify|needs?)( \w+)? (admin|roles?|login|token|scopes?|owner)"
    r"|(requires?|ensure|verify) (user|session)|validate (access )?token)\b"
)
_SOMETHING_ELSE = re.compile(
    r"\b(limit\w*|csrf|xsrf|captcha|schema|validat(ion|or)s?|router|routes|not|guest)\b"
)
# `auth.required` is a guard by its owner's name; `auth.login` and `authController.login` are not.
_GUARD_OWNER = re.compile(r"auth(entication|orization| middlewares?| jwt)?")
_SIGN_IN_STEP = re.compile(r"(log|sign) ?(in|out|up)|register|callback|init\w*|session|handler")
_PLAIN_ARGUMENTS = {"string", "identifier", "member_expression", "array"}


def guard_name(node: Node) -> str | None:
    """The expression as a label, if it names a guard. Option objects are left out: they can hold secrets."""
    node = unwrap(node)
    callee = field(node, "function") or node
    if callee.type not in ("identifier", "member_expression"):
        return None
    name = "".join(text(callee).split())
    if not re.fullmatch(r"[\w$.]+", name):
        return None
    *owners, last = (" ".join(_WORD.findall(part)).lower() for part in name.split("."))
    by_owner = any(map(_GUARD_OWNER.fullmatch, owners)) and not _SIGN_IN_STEP.fullmatch(last)
    if _SOMETHING_ELSE.search(last) or not (by_owner or _GUARD.search(last)):
        return None
    if callee is node:
        return name
    shown = [
        " ".join(text(argument).split()) if argument.type in _PLAIN_ARGUMENTS else "…"
        for argument in parts(field(node, "arguments"))
    ]
    return f"{name}({', '.join(each if len(each) <= 60 else '…' for each in shown)})"
