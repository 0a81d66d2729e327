"""Reads Next.js routes from an app's `app` and `pages` folders, and the checks that protect them.

A check can be in the app's middleware, in a layout, or in the route's own code.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Literal

from tree_sitter import Node

from memory.client.codemap.builder import ANY_METHOD
from memory.client.codemap.checkout import Checkout
from memory.client.codemap.javascript.imports import section, settings
from memory.client.codemap.javascript.syntax import SUFFIXES, guard_name, top_level
from memory.client.codemap.javascript.tracer import JavaScriptTracer
from memory.client.codemap.syntax import descendants, field, field_text, line, parts, text
from memory.client.codemap.values import MISSING, Value, strings

_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
_EXTENSIONS = ["tsx", "ts", "jsx", "js"]
_CONFIG = re.compile(r"next\.config\.[cm]?[jt]s")
_NOT_PAGES = {"_app", "_document", "_error", "_middleware", "404", "500"}
_TESTED_METHOD = re.compile(r"""(?:\bmethod\s*[!=]==?\s*|\bcase\s+)["'](\w+)["']""")

# A route's methods, its line, and the checks that protect it.
_Handler = tuple[list[str], int, list[str]]


def read(checkout: Checkout) -> None:
    tracer = JavaScriptTracer(checkout)
    # The folder of each Next.js app, with the path of its next.config file if it has one.
    configs: dict[str, str | None] = {}
    for path in checkout.paths:
        folder, name = posixpath.split(path)
        if _CONFIG.fullmatch(name):
            configs[folder] = path
        elif name == "package.json":
            package = settings(checkout, path)
            if "next" in section(package, "dependencies") | section(package, "devDependencies"):
                configs.setdefault(folder, None)
    for folder, config in configs.items():
        _App(checkout, tracer, folder, config).list_routes()


class _App:
    def __init__(self, checkout: Checkout, tracer: JavaScriptTracer, folder: str, config: str | None) -> None:
        self._checkout, self._map, self._tracer, self._config = checkout, checkout.map, tracer, config
        self._root = posixpath.join(folder, "")
        self._extensions = self._option("pageExtensions", _EXTENSIONS) or [*_EXTENSIONS, "mdx"]
        self._layouts = {
            posixpath.dirname(path): _layout_checks(checkout, path)
            for path in self._files("")
            if self._stem(posixpath.basename(path)) == "layout"
        }
        # Next.js 16 calls its middleware "proxy".
        stems = {f"{src}{name}" for src in ("", "src/") for name in ("middleware", "proxy")}
        files = [path for path in self._files("") if self._stem(path.removeprefix(self._root)) in stems]
        self._middleware = _Middleware(tracer, files[0]) if files else None

    def list_routes(self) -> None:
        base = self._option("basePath", [""])
        if not base:
            self._map.warn(self._config or ".", "prefix unresolved (basePath), so the routes are left out")
            return
        for file, segments, handlers in (*self._app_router(), *self._pages_router()):
            path = "/" + "/".join(segments)
            middleware = self._middleware
            outer = [f"middleware in {middleware.file}"] if middleware and middleware.guards(path) else []
            for methods, at, checks in handlers:
                self._map.add_route(methods, (base[0] + path).rstrip("/") or "/", outer + checks, (file, at))

    def _option(self, name: str, default: list[str]) -> list[str]:
        """Finds an option anywhere in next.config, because plugins wrap the object that holds it."""
        root = self._checkout.tree(self._config) if self._config else None
        for node in descendants(root) if root else []:
            is_pair = node.type == "pair" and field_text(node, "key") == name
            if is_pair or (node.type == "shorthand_property_identifier" and text(node) == name):
                value = field(node, "value") or node
                # A rewrite or a redirect opts out with `basePath: false`.
                if self._config and value.type != "false":
                    return strings(self._tracer.evaluate(value, self._tracer.module(self._config)))
        return default

    def _files(self, folder: str) -> list[str]:
        return [path for path in self._checkout.paths if path.startswith(self._root + folder)]

    def _stem(self, name: str) -> str | None:
        endings = (f".{extension}" for extension in self._extensions)
        return next((name.removesuffix(ending) for ending in endings if name.endswith(ending)), None)

    def _tree(self, router: str) -> Iterator[tuple[str, list[str], str]]:
        """Each file of a router, with its folders and stem. `app/` takes priority over `src/app/`."""
        folder = f"{router}/" if self._files(f"{router}/") else f"src/{router}/"
        for path in self._files(folder):
            *folders, name = path.removeprefix(self._root + folder).split("/")
            if stem := self._stem(name):
                yield path, folders, stem

    def _app_router(self) -> Iterator[tuple[str, list[str], list[_Handler]]]:
        routes: dict[tuple[str, ...], tuple[str, list[str], list[_Handler]]] = {}
        # A page in an `@slot` folder shares its URL with the ordinary page, which is the one to list.
        for file, folders, stem in sorted(self._tree("app"), key=lambda entry: "/@" in entry[0]):
            # A `_private` folder has no URL, and an intercepting route such as `(.)photo` reuses another's.
            if stem not in ("page", "route") or any(name.startswith(("_", "(.")) for name in folders):
                continue
            segments = [re.sub("(?i)^%5f", "_", name) for name in folders if not name.startswith(("(", "@"))]
            if stem == "route":
                handlers = self._exported_methods(file)
            else:
                layouts = [file[:end] for end, character in enumerate(file) if character == "/"]
                checks = [check for folder in layouts for check in self._layouts.get(folder, [])]
                at, own = self._export(file, "default")
                handlers = [(["GET"], at, checks + own)]
            routes.setdefault((stem, *segments), (file, segments, handlers))
        yield from routes.values()

    def _pages_router(self) -> Iterator[tuple[str, list[str], list[_Handler]]]:
        for file, folders, stem in self._tree("pages"):
            source = self._checkout.source(file).decode(errors="replace")
            may_export = not file.endswith(SUFFIXES) or re.search(r"\bdefault\b|module\.exports", source)
            if not may_export or (not folders and stem in _NOT_PAGES):
                continue
            segments = folders if stem == "index" else [*folders, stem]
            at, checks = self._export(file, "default")
            methods = ["GET"]
            if segments[:1] == ["api"]:
                methods = [name for name in _TESTED_METHOD.findall(source) if name in _METHODS]
            else:
                checks += self._export(file, "getServerSideProps")[1]
            yield file, segments, [(methods or [ANY_METHOD], at, checks)]

    def _exported_methods(self, file: str) -> list[_Handler]:
        exports = self._tracer.exports(file)
        methods = [method for method in _METHODS if isinstance(exports, dict) and method in exports]
        if not methods:
            self._map.warn(file, "no exported method found, so this route is left out")
        return [([method], *self._export(file, method)) for method in methods]

    def _export(self, file: str, name: str) -> tuple[int, list[str]]:
        """The line of an export, and the checks that it makes directly or in the file's other functions."""
        root = self._checkout.tree(file)
        if root is None:
            return 1, []
        definitions = dict(top_level(root))
        node = definitions.get(name) or next(_statements_exporting(root, name), None)
        if node is None:
            return 1, []
        names = [text(each) for each in descendants(node) if each.type == "identifier"]
        used = [definitions[name] for name in names if name in definitions and name not in _METHODS]
        return line(node), [check for part in dict.fromkeys([node, *used]) for check in _checks_in(part)]


def _statements_exporting(root: Node, name: str) -> Iterator[Node]:
    for statement in parts(root):
        if statement.type == "export_statement" and re.match(rf"[^(=]*\b{name}\b", text(statement)):
            yield statement


_READS_SESSION = re.compile(
    r"(?:\w+\.)*(?:(?:unstable_)?get(?:Server)?(?:Auth)?Session|(?:getC|c)urrentUser|validateRequest)"
    r"|(?:\w+\.)*webhooks\.constructEvent"
)
_MENTIONS_AUTH = re.compile(rb"(?i)auth(?!or\b)|session|token|clerk|logged")
_REJECTS = re.compile(rb"\bredirect\w*\(|notFound\(|\b40[13]\b|\.protect\(|next-auth/middleware")
_PUBLIC = re.compile(
    r"(?i)public|unprotected|guest|ignored|log_?in|sign_?(in|up)|auth_?(page|route|path)|apiauth"
)
_PROTECTED = re.compile(r"(?i)protected|private|secure|restricted|admin|dashboard")
_EXCLUSIONS = re.compile(r"/\(\(\?!(.*)\)\.[*+]\)")
# What a middleware does with a path that its code mentions.
_Access = Literal["public", "protected", "unclear", "irrelevant"]


def _checks_in(node: Node) -> list[str]:
    """The calls that ask who the caller is. Whether the code acts on the answer is not checked."""
    names = []
    for call in descendants(node):
        if call.type == "call_expression":
            name = field_text(call, "function")
            # With an argument, getUser fetches some user and not the caller.
            own_user = name == "getUser" and not parts(field(call, "arguments"))
            is_guard = guard_name(call) and not re.match(r"NextAuth|use[A-Z]|set[A-Z]|create[A-Z]", name)
            if own_user or is_guard or _READS_SESSION.fullmatch(name):
                names.append(f"calls {name}()")
    return names


def _layout_checks(checkout: Checkout, path: str) -> list[str]:
    root = checkout.tree(path)
    if root is None or not _REJECTS.search(checkout.source(path)):
        return []
    return [f"layout {check}" for check in _checks_in(root)]


class _Middleware:
    """Estimates which paths an app's middleware protects, from the paths that its code mentions."""

    def __init__(self, tracer: JavaScriptTracer, file: str) -> None:
        self.file = file
        source, root = tracer.checkout.source(file), tracer.checkout.tree(file)
        self._checks_callers = bool(root and _MENTIONS_AUTH.search(source) and _REJECTS.search(source))
        self._matchers = _matchers(tracer, tracer.member(tracer.exports(file), "config"))
        self._paths: dict[_Access, list[str]] = defaultdict(list)
        for node in descendants(root) if root else []:
            if root and node.type == "string" and text(node)[1:2] == "/":
                self._paths[_access_by_context(root, node)].append(text(node)[1:-1])
            elif node.type == "import_specifier":
                name = field_text(node, "alias", "name")
                self._paths[_access_by_name(name)] += strings(tracer.member(tracer.module(file).names, name))

    def guards(self, path: str) -> bool:
        is_matched = self._matchers is None or any(_matches(matcher, path) for matcher in self._matchers)
        if not (self._checks_callers and is_matched) or self._lists("public", path):
            return False
        # A middleware that singles out no path to protect is taken to protect all that it matches.
        return self._lists("protected", path) or not (self._paths["protected"] or self._paths["unclear"])

    def _lists(self, access: _Access, path: str) -> bool:
        return any(_is_under(prefix, path) for prefix in self._paths[access])


def _matchers(tracer: JavaScriptTracer, config: Value) -> list[str] | None:
    """The patterns of the paths that a middleware runs for, or None if it runs for all."""
    matcher = tracer.member(config, "matcher") if isinstance(config, dict) else MISSING
    if matcher is MISSING:
        return None
    entries = [item.value for item in matcher] if isinstance(matcher, list) else [matcher]
    sources = [entry.get("source") if isinstance(entry, dict) else entry for entry in entries]
    return [source for source in sources if isinstance(source, str)]


def _access_by_name(name: str) -> _Access:
    """Judges the paths in a variable by its name, such as `publicRoutes`."""
    if _PUBLIC.search(name):
        return "public"
    return "protected" if _PROTECTED.search(name) else "unclear"


def _ancestors(root: Node, node: Node) -> list[Node]:
    """A node's ancestors, nearest first, or none if it is too deep. Faster than repeating `Node.parent`."""
    found = [root]
    while (child := found[-1].child_with_descendant(node)) and child != node:
        if len(found) == 100:
            return []
        found.append(child)
    return found[::-1]


def _access_by_context(root: Node, literal: Node) -> _Access:
    """Judges a path by the code around it, such as the condition or the variable that holds it."""
    negated = False
    for parent in _ancestors(root, literal):
        if parent.type == "statement_block":
            break
        name = field_text(parent, "key", "name")
        if name in ("matcher", "source"):
            return "irrelevant"
        if parent.type in ("new_expression", "assignment_expression") or name == "signIn":
            # This is a redirect's target. A sign-in page must be public, but other targets tell us nothing.
            return "public" if _PUBLIC.search(text(literal).replace("-", "")) else "irrelevant"
        if parent.type == "variable_declarator" or _PUBLIC.search(name):
            return _access_by_name(name)
        negated ^= field_text(parent, "operator") in ("!", "!==", "!=")
        if parent.type == "if_statement":
            then = field(parent, "consequence") or parent
            rejects = _REJECTS.search(then.text or b"") and _MENTIONS_AUTH.search(parent.text or b"")
            is_public = negated or not rejects or _PUBLIC.search(text(literal).replace("-", ""))
            return "public" if is_public else "protected"
    return "unclear"


def _is_under(prefix: str, path: str) -> bool:
    prefix = re.split(r"[(:*]", prefix)[0]
    return path == prefix or (prefix != "/" and f"{path}/".startswith(f"{prefix.rstrip('/')}/"))


def _matches(matcher: str, path: str) -> bool:
    """Whether a matcher covers a path. Only common forms are read: the checkout's regexes are never run."""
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
