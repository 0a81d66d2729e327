"""Reads React components: a file's top-level, capitalized functions and classes that render something."""

import re
from pathlib import PurePosixPath

from tree_sitter import Node

from memory.client.codemap.checkout import Checkout
from memory.client.codemap.javascript import syntax
from memory.client.codemap.syntax import descendants, field, field_text, line, parts, text

_MAY_RENDER = re.compile(rb"/>|</|['\"]react['\"]")
_COMPONENT_NAME = re.compile(r"[A-Z][\w$]*")
_WRAPPER = re.compile(r"(\w+\.)?(memo|forwardRef|observer)")
_BASE_CLASS = re.compile(r"extends\s+(React\.)?(Pure)?Component\b")
_JSX = {"jsx_element", "jsx_self_closing_element"}


def read(checkout: Checkout) -> None:
    for path in checkout.files(*syntax.SUFFIXES):
        if not _MAY_RENDER.search(checkout.source(path)) or not (root := checkout.tree(path)):
            continue
        for name, node in syntax.top_level(root):
            known_as = _default_name(path, node) if name == "default" else name
            if _COMPONENT_NAME.fullmatch(known_as) and _is_component(node, name):
                checkout.map.add_component(known_as, (path, line(node)))


def _default_name(path: str, node: Node) -> str:
    while node.type == "call_expression" and (arguments := parts(field(node, "arguments"))):
        node = arguments[0]
    file = PurePosixPath(path)
    return field_text(node, "name") or (file.parent.name if file.stem == "index" else file.stem)


def _is_component(node: Node, name: str) -> bool:
    if node.type == "call_expression":
        # `export default memo(Card)` is not a new component, since Card is already listed.
        wraps = _WRAPPER.fullmatch(field_text(node, "function"))
        return bool(wraps) and (name != "default" or _renders(node))
    if node.type in syntax.CLASSES:
        heritage = [text(part) for part in parts(node) if part.type == "class_heritage"]
        return any(_BASE_CLASS.match(each) or _renders(node) for each in heritage)
    return node.type in syntax.FUNCTIONS and _renders(node)


def _renders(node: Node) -> bool:
    creates_element = b"React.createElement(" in (node.text or b"")
    return creates_element or any(each.type in _JSX for each in descendants(node))
