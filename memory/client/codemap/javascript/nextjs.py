"""Next.js routes, which are the files under an app's `app` and `pages` folders."""

import posixpath
import re
from collections.abc import Iterator

from tree_sitter import Node

from memory.client.codemap.checkout import Checkout, line, text
from memory.client.codemap.javascript import syntax
from memory.client.codemap.javascript.imports import section, settings
from memory.client.codemap.javascript.nextjs_auth import checks_in, layout_checks, middleware_in
from memory.client.codemap.javascript.tracer import Tracer
from memory.client.codemap.javascript.values import strings
from memory.client.codemap.shapes import ANY_METHOD, Collector, Route
from memory.common.code_maps import NO_AUTH

_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
_EXTENSIONS = ["tsx", "ts", "jsx", "js"]
_CONFIG = re.compile(r"next\.config\.[cm]?[jt]s")
_NOT_PAGES = {"_app", "_document", "_error", "_middleware", "404", "500"}
_TESTED_METHOD = re.compile(r"""(?:\bmethod\s*[!=]==?\s*|\bcase\s+)["'](\w+)["']""")

_Handler = tuple[list[str], int, list[str]]


def read(checkout: Checkout, found: Collector) -> None:
    tracer = Tracer(checkout, found)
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
        _App(checkout, found, tracer, folder, config).list_routes()


class _App:
    def __init__(
        self, checkout: Checkout, found: Collector, tracer: Tracer, folder: str, config: str | None
    ) -> None:
        self._checkout, self._found, self._tracer, self._config = checkout, found, tracer, config
        self._root = posixpath.join(folder, "")
        self._extensions = self._option("pageExtensions", _EXTENSIONS) or [*_EXTENSIONS, "mdx"]
        self._layouts = {
            posixpath.dirname(path): layout_checks(checkout, path)
            for path in self._files("")
            if self._stem(posixpath.basename(path)) == "layout"
        }
        # Next.js 16 calls its middleware "proxy".
        stems = {f"{src}{name}" for src in ("", "src/") for name in ("middleware", "proxy")}
        files = [path for path in self._files("") if self._stem(path.removeprefix(self._root)) in stems]
        self._middleware = middleware_in(checkout, tracer, files[0]) if files else None

    def list_routes(self) -> None:
        base = self._option("basePath", [""])
        if not base:
            self._found.warn(self._config or ".", "prefix unresolved (basePath), so the routes are left out")
            return
        for file, segments, handlers in (*self._app_router(), *self._pages_router()):
            path = "/" + "/".join(segments)
            middleware = self._middleware
            outer = [f"middleware in {middleware.file}"] if middleware and middleware.guards(path) else []
            for methods, at, checks in handlers:
                auth = ", ".join(dict.fromkeys(outer + checks)) or NO_AUTH
                self._found.add(Route(methods, (base[0] + path).rstrip("/") or "/", file, at, auth))

    def _option(self, name: str, default: list[str]) -> list[str] | None:
        """Looked for anywhere in the file, because plugins wrap the object that holds it."""
        root = self._checkout.tree(self._config) if self._config else None
        for node in syntax.descendants(root) if root else []:
            is_pair = node.type == "pair" and syntax.field_text(node, "key") == name
            if is_pair or (node.type == "shorthand_property_identifier" and text(node) == name):
                value = syntax.field(node, "value") or node
                # A rewrite or a redirect opts out with `basePath: false`.
                if self._config and value.type != "false":
                    return strings(self._tracer.constant(self._config, value))
        return default

    def _files(self, folder: str) -> list[str]:
        return [path for path in self._checkout.paths if path.startswith(self._root + folder)]

    def _stem(self, name: str) -> str | None:
        endings = (f".{extension}" for extension in self._extensions)
        return next((name.removesuffix(ending) for ending in endings if name.endswith(ending)), None)

    def _tree(self, router: str) -> Iterator[tuple[str, list[str], str]]:
        """Each file of a router, with its folders and its name. A folder at the root hides that in src."""
        folder = f"{router}/" if self._files(f"{router}/") else f"src/{router}/"
        for path in self._files(folder):
            *folders, name = path.removeprefix(self._root + folder).split("/")
            if stem := self._stem(name):
                yield path, folders, stem

    def _app_router(self) -> Iterator[tuple[str, list[str], list[_Handler]]]:
        routes: dict[tuple[str, ...], tuple[str, list[str], list[_Handler]]] = {}
        # A slot's page shares its URL with the ordinary page, which sorts first.
        for file, folders, stem in sorted(self._tree("app"), key=lambda entry: "/@" in entry[0]):
            # Private folders have no URL, and an intercepting route borrows that of another.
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
            is_module = file.endswith(syntax.SUFFIXES)
            if (not folders and stem in _NOT_PAGES) or (
                is_module and not re.search(r"\bdefault\b|module\.exports", source)
            ):
                continue
            segments = folders if stem == "index" else [*folders, stem]
            at, checks = self._export(file, "default")
            methods = ["GET"]
            if segments[:1] == ["api"]:
                methods = [name for name in _TESTED_METHOD.findall(source) if name in _METHODS] or [
                    ANY_METHOD
                ]
            else:
                checks += self._export(file, "getServerSideProps")[1]
            yield file, segments, [(methods, at, checks)]

    def _exported_methods(self, file: str) -> list[_Handler]:
        exports = self._tracer.exports(file)
        methods = [method for method in _METHODS if isinstance(exports, dict) and method in exports]
        if not methods:
            self._found.warn(file, "no exported method found, so this route is left out")
        return [([method], *self._export(file, method)) for method in methods]

    def _export(self, file: str, name: str) -> tuple[int, list[str]]:
        """The line of an export, and the checks in it and in the file's functions that it names."""
        root = self._checkout.tree(file)
        if root is None:
            return 1, []
        definitions = dict(syntax.top_level(root))
        node = definitions.get(name) or next(_statements_exporting(root, name), None)
        if node is None:
            return 1, []
        used = [
            definitions.get(text(each))
            for each in syntax.descendants(node)
            if each.type == "identifier" and text(each) not in _METHODS
        ]
        parts = dict.fromkeys([node, *filter(None, used)])
        return line(node), [check for part in parts for check in checks_in(part)]


def _statements_exporting(root: Node, name: str) -> Iterator[Node]:
    for statement in syntax.parts(root):
        if statement.type == "export_statement" and re.match(rf"[^(=]*\b{name}\b", text(statement)):
            yield statement
