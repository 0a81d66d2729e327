"""Finds the file that a JavaScript import names, following aliases in tsconfig.json and package.json."""

import json
import posixpath
import re
from collections import defaultdict
from functools import cache, cached_property
from typing import Any

from memory.client.codemap.checkout import Checkout
from memory.client.codemap.javascript.syntax import SUFFIXES
from memory.formats.clients.json_text import masked

_SPECIFIER = re.compile(rb"""(?:from|import|require)[\s(]{0,40}["'`]([^"'`\n]{1,300})["'`]""")


def settings(checkout: Checkout, path: str) -> dict[str, Any]:
    """Parses a package.json or tsconfig.json. A malformed file gives an empty dict."""
    source = checkout.source(path).decode("utf-8-sig", errors="replace")
    try:
        loaded = json.loads(masked(source))
    except (ValueError, RecursionError):
        return {}
    return loaded if isinstance(loaded, dict) else {}


def section(options: dict[str, Any], key: str) -> dict[str, Any]:
    value = options.get(key)
    return value if isinstance(value, dict) else {}


class Imports:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._paths = set(checkout.paths)
        self._aliases_in, self._resolve_in = cache(self._find_aliases), cache(self._find_file)

    def resolve(self, importer: str, specifier: str) -> str | None:
        return self._resolve_in(posixpath.dirname(importer), specifier)

    def users_of(self, package: re.Pattern[str]) -> list[str]:
        """The files that import a package, directly or through other files."""
        imported = {
            path: {name.decode(errors="replace") for name in _SPECIFIER.findall(self._checkout.source(path))}
            for path in self._checkout.files(*SUFFIXES)
        }
        pending = [path for path, names in imported.items() if any(map(package.fullmatch, names))]
        if not pending:
            return []
        importers = defaultdict(set)
        for path, names in imported.items():
            for name in names:
                importers[self.resolve(path, name)].add(path)
        users = set(pending)
        while pending:
            new = importers[pending.pop()] - users
            users |= new
            pending += new
        return sorted(users)

    def _find_file(self, folder: str, specifier: str) -> str | None:
        if specifier.startswith("."):
            return self._file(posixpath.join(folder, specifier))
        candidates = []
        for pattern, target in self._aliases_in(folder):
            start, star, _ = pattern.partition("*")
            if specifier == pattern or (star and specifier.startswith(start)):
                candidates.append(target.replace("*", specifier.removeprefix(start)))
        # With a baseUrl, `import "express"` in express/index.ts means the package and not that folder.
        candidates = [path for path in candidates if path != folder] + self._workspaces.get(specifier, [])
        return next(filter(None, map(self._file, candidates)), None)

    def _file(self, path: str) -> str | None:
        path = posixpath.normpath(path)
        # TypeScript imports "./a.js" to mean a.ts.
        stems = (path, re.sub(r"\.[cm]?jsx?$", "", path), posixpath.normpath(f"{path}/index"))
        names = [path] if path.endswith(SUFFIXES) else []
        names += [stem + suffix for stem in stems for suffix in SUFFIXES]
        return next((name for name in names if name in self._paths), None)

    def _find_aliases(self, folder: str) -> list[tuple[str, str]]:
        own = [
            *self._compiler_aliases(posixpath.join(folder, "tsconfig.json")),
            *self._compiler_aliases(posixpath.join(folder, "jsconfig.json")),
            *self._package_aliases(folder),
        ]
        own.sort(key=lambda alias: -len(alias[0]))
        return own + (self._aliases_in(posixpath.dirname(folder)) if folder else [])

    def _compiler_aliases(self, path: str) -> list[tuple[str, str]]:
        aliases = []
        seen = set()
        while path in self._paths and path not in seen:
            seen.add(path)
            folder = posixpath.dirname(path)
            config = settings(self._checkout, path)
            options = section(config, "compilerOptions")
            base = posixpath.join(folder, str(options.get("baseUrl", "")))
            for pattern, targets in section(options, "paths").items():
                if isinstance(targets, list):
                    aliases += [(pattern, posixpath.join(base, str(target))) for target in targets]
            if "baseUrl" in options:
                aliases.append(("*", posixpath.join(base, "*")))
            parent = str(config.get("extends", "")).removesuffix(".json")
            path = posixpath.normpath(posixpath.join(folder, f"{parent}.json"))
        return aliases

    def _package_aliases(self, folder: str) -> list[tuple[str, str]]:
        path = posixpath.join(folder, "package.json")
        targets = section(settings(self._checkout, path), "imports") if path in self._paths else {}
        return [(pattern, posixpath.join(folder, str(target))) for pattern, target in targets.items()]

    @cached_property
    def _workspaces(self) -> dict[str, list[str]]:
        """The entry files of the checkout's own `@scope/name` packages.

        Names with no scope are ignored, because an example app is often named after the library that it uses.
        """
        entries = {}
        for path in self._checkout.files("/package.json"):
            package, folder = settings(self._checkout, path), posixpath.dirname(path)
            if (name := str(package.get("name"))).startswith("@"):
                entries[name] = [f"{folder}/{package.get('main', 'index')}", f"{folder}/src/index"]
        return entries
