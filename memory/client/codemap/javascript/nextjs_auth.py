"""The checks on a Next.js route: in the app's middleware, in a layout, or in the route's own code."""

import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from tree_sitter import Node

from memory.client.codemap.checkout import Checkout, text
from memory.client.codemap.javascript import syntax
from memory.client.codemap.javascript.guards import guard_name
from memory.client.codemap.javascript.tracer import Tracer
from memory.client.codemap.javascript.values import MISSING, Value, strings

_READS_SESSION = re.compile(
    r"(?:\w+\.)*(?:(?:unstable_)?get(?:Server)?(?:Auth)?Session|(?:getC|c)urrentUser|validateRequest)"
    r"|(?:\w+\.)*webhooks\.constructEvent"
)
_MENTIONS_AUTH = re.compile(rb"(?i)auth(?!or\b)|session|token|clerk|logged")
_TURNS_AWAY = re.compile(rb"\bredirect\w*\(|notFound\(|\b40[13]\b|\.protect\(|next-auth/middleware")
_OPEN = re.compile(
    r"(?i)public|unprotected|guest|ignored|log_?in|sign_?(in|up)|auth_?(page|route|path)|apiauth"
)
_CLOSED = re.compile(r"(?i)protected|private|secure|restricted|admin|dashboard")
_EXCLUSIONS = re.compile(r"/\(\(\?!(.*)\)\.[*+]\)")


def checks_in(node: Node) -> list[str]:
    """The calls that ask who the caller is. What the code does with the answer is not known."""
    names = []
    for call in syntax.descendants(node):
        if call.type == "call_expression":
            name = syntax.field_text(call, "function")
            # With an argument, getUser fetches some user and not the caller.
            own_user = name == "getUser" and not syntax.parts(syntax.field(call, "arguments"))
            is_guard = guard_name(call) and not re.match(r"NextAuth|use[A-Z]|set[A-Z]|create[A-Z]", name)
            if own_user or is_guard or _READS_SESSION.fullmatch(name):
                names.append(f"calls {name}()")
    return names


def layout_checks(checkout: Checkout, path: str) -> list[str]:
    root = checkout.tree(path)
    if root is None or not _TURNS_AWAY.search(checkout.source(path)):
        return []
    return [f"layout {check}" for check in checks_in(root)]


@dataclass
class Middleware:
    """Middleware that turns callers away, and the paths that its matcher and its code single out."""

    file: str
    matchers: list[str] | None
    closed: list[str] = field(default_factory=list)
    open: list[str] = field(default_factory=list)
    unexplained: list[str] = field(default_factory=list)

    def guards(self, path: str) -> bool:
        if self.matchers is not None and not any(_matches(matcher, path) for matcher in self.matchers):
            return False
        if any(_is_under(prefix, path) for prefix in self.open):
            return False
        if self.closed or self.unexplained:
            return any(_is_under(prefix, path) for prefix in self.closed)
        return True


def middleware_in(checkout: Checkout, tracer: Tracer, path: str) -> Middleware | None:
    source, root = checkout.source(path), checkout.tree(path)
    if root is None or not (_MENTIONS_AUTH.search(source) and _TURNS_AWAY.search(source)):
        return None
    config = tracer.member(tracer.exports(path), "config")
    middleware = Middleware(path, _matchers(tracer, config))
    names = tracer.module(path).names
    for node in syntax.descendants(root):
        if node.type == "string" and text(node)[1:2] == "/":
            _role(middleware, root, node).append(text(node)[1:-1])
        elif node.type == "import_specifier":
            name = syntax.field_text(node, "alias", "name")
            _named_role(middleware, name).extend(strings(tracer.member(names, name)) or [])
    return middleware


def _matchers(tracer: Tracer, config: Value) -> list[str] | None:
    matcher = tracer.member(config, "matcher") if isinstance(config, dict) else MISSING
    if matcher is MISSING:
        return None
    entries = [item.value for item in matcher] if isinstance(matcher, list) else [matcher]
    sources = [entry.get("source") if isinstance(entry, dict) else entry for entry in entries]
    return [source for source in sources if isinstance(source, str)]


def _named_role(middleware: Middleware, name: str) -> list[str]:
    if _OPEN.search(name):
        return middleware.open
    return middleware.closed if _CLOSED.search(name) else middleware.unexplained


def _ancestors(root: Node, node: Node) -> list[Node]:
    """Nearest first, and none for a node too deep to explain. `Node.parent` walks from the root each time."""
    found = [root]
    while (child := found[-1].child_with_descendant(node)) and child != node:
        if len(found) == 100:
            return []
        found.append(child)
    return found[::-1]


def _role(middleware: Middleware, root: Node, literal: Node) -> list[str]:
    """The list that a path in the middleware's code belongs in, going by where it stands."""
    negated = False
    for parent in _ancestors(root, literal):
        if parent.type == "statement_block":
            break
        name = syntax.field_text(parent, "key", "name")
        if name in ("matcher", "source"):
            return []
        if parent.type in ("new_expression", "assignment_expression") or name == "signIn":
            # Where callers are sent: the sign-in page is open, and nothing is known of the others.
            return middleware.open if _OPEN.search(text(literal).replace("-", "")) else []
        if parent.type == "variable_declarator" or _OPEN.search(name):
            return _named_role(middleware, name)
        negated ^= syntax.field_text(parent, "operator") in ("!", "!==", "!=")
        if parent.type == "if_statement":
            then = syntax.field(parent, "consequence") or parent
            turns_away = _TURNS_AWAY.search(then.text or b"") and _MENTIONS_AUTH.search(parent.text or b"")
            is_open = negated or not turns_away or _OPEN.search(text(literal).replace("-", ""))
            return middleware.open if is_open else middleware.closed
    return middleware.unexplained


def _is_under(prefix: str, path: str) -> bool:
    prefix = re.split(r"[(:*]", prefix)[0]
    return path == prefix or (prefix != "/" and f"{path}/".startswith(f"{prefix.rstrip('/')}/"))


def _matches(matcher: str, path: str) -> bool:
    """Reads the usual forms of matcher. A checkout's own regular expressions are never executed."""
    if excluded := _EXCLUSIONS.fullmatch(matcher):
        words = [word for word in excluded[1].split("|") if re.fullmatch(r"[\w/.-]+\$?", word)]
        return not any(f"{path}$".startswith(f"/{word}") for word in words)
    if choice := re.fullmatch(r"([^(]*)\(([\w|-]+)\)(\(\.\*\)|[^(]*)", matcher):
        return any(_matches(choice[1] + word + choice[3], path) for word in choice[2].split("|"))
    if open_ended := re.fullmatch(r"(.*?)/:\w+([*+?])", matcher):
        stem = open_ended[1]
        return _matches(f"{stem}/(.*)", path) or (open_ended[2] != "+" and _matches(stem or "/", path))
    pattern = re.sub(r":\w+", "*", matcher.replace("(.*)", "*"))
    return fnmatchcase(path, pattern) and ("(.*)" in matcher or path.count("/") == pattern.count("/"))
