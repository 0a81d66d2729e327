"""Decides which Python code is traced, and in what order. Following every call would take far too long."""

import re
from functools import lru_cache

from tree_sitter import Node

from memory.client.codemap.python.values import is_decorated, library_names
from memory.client.codemap.syntax import field, parts
from memory.client.codemap.tracer import MAX_STEPS_PER_FILE
from memory.client.codemap.values import Function, Item

MAKES_APP = re.compile(rb"Flask\(|FastAPI\(")
DEFINES_ROUTES_OR_MODELS = re.compile(
    rb"Flask\(|FastAPI\(|Router\(|Blueprint\(|Table\(|(  |\t)class "
    rb"|@[\w.()]+\.(get|post|put|patch|delete|head|options|trace)\(|(?i:router)\.register\("
    rb"|\.((add_)?(api_)?(websocket_)?route|add_url_rule|add_resource|add_namespace|websocket)\("
    rb"|\.(include_router|register_blueprint|mount)\("
)
_HELPS_TO_DEFINE_THEM = re.compile(rb"[ \[(](re_)?path\(|\.register\(|\(app[,)]| op\.")
_APPS_AND_ROUTERS = {"Flask", "Blueprint", "FastAPI", "APIRouter"}
_DOCSTRING = re.compile(rb'""".*?"""', re.DOTALL)
# Together these find an import that comes after a definition, which is how an import cycle is made to work.
_FIRST_DEFINITION = re.compile(rb"^(class |def |\w+(:[^=\n]*| *)=)", re.MULTILINE)
_TOP_LEVEL_IMPORT = re.compile(rb"\n(from [\w.]+ )?import ")
# The limits on following a function that has no signs of routes or models.
_MAX_DEPTH_FOR_RESULT = 8
_MAX_DEPTH_FOR_EFFECT = 4
_MAX_BYTES_FOR_EFFECT = 1_500


def starting_order(source: bytes) -> tuple[bool, bool]:
    """Sorts first the files that Python would start from, since an import cycle works only from there.

    Those are the files that make an app, and then those that import a file after defining what it needs.
    """
    definition = _FIRST_DEFINITION.search(source)
    imports_late = definition and _TOP_LEVEL_IMPORT.search(source, definition.end())
    return not MAKES_APP.search(source), not imports_late


def may_need_router(function: Function) -> bool:
    """Whether this is a top-level function that may add routes to one of its arguments."""
    can_be_given_one = not function.scope.parent and parts(field(function.node, "parameters"))
    return bool(can_be_given_one and DEFINES_ROUTES_OR_MODELS.search(function.node.text or b""))


def may_add_to_map(function: Function, arguments: list[Item]) -> bool:
    """Whether a function is given an app or a router, or its source has signs of routes or models."""
    classes = {name for item in arguments for name in library_names(item.value, "flask.", "fastapi.")}
    return has_signs(function.node.text or b"") or bool(classes & _APPS_AND_ROUTERS)


def may_help(function: Function, call: Node, depth: int, steps_left: int) -> bool:
    """Whether to follow a call that `may_add_to_map` turned down. `depth` calls are already in progress."""
    place = call.parent.type if call.parent else ""
    # Skip decorators and properties. Save half of the file's step limit for functions that define routes or
    # models.
    if place == "decorator" or is_decorated(function, "property") or steps_left < MAX_STEPS_PER_FILE // 2:
        return False
    # The call's result is used, and may be a URL prefix or the settings, so even a long function is followed.
    if place != "expression_statement" and function.name != "__init__":
        return depth < _MAX_DEPTH_FOR_RESULT
    # The call matters only for its effect, such as passing a path on to a function that adds a route.
    return depth < _MAX_DEPTH_FOR_EFFECT and len(function.node.text or b"") <= _MAX_BYTES_FOR_EFFECT


@lru_cache(maxsize=1024)
def has_signs(source: bytes) -> bool:
    code = _DOCSTRING.sub(b"", source)
    return bool(DEFINES_ROUTES_OR_MODELS.search(code) or _HELPS_TO_DEFINE_THEM.search(code))
