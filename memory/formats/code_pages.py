"""Renders a code map as four Markdown pages. Names go in code spans, so that they cannot act as markup."""

import re
from collections.abc import Sequence

from memory.common.code_maps import Located, MapData, MappedRoute
from memory.common.text import squeeze
from memory.common.vocabulary import NO_AUTH

_AUTH_CAVEAT = (
    f'"{NO_AUTH.capitalize()}" means that the parser saw no check. '
    "Middleware, a proxy or the handler's own code may still make one."
)


def code_pages(repo: str, data: MapData) -> dict[str, str]:
    """Returns the text of each page in `knowledge_paths.CODE_PAGES`."""
    models = [[_code(m["name"]), _codes(m["fields"]), _place(m)] for m in data["models"]]
    components = [[_code(c["name"]), _place(c)] for c in data["components"]]
    bodies = {
        "routes": _routes(data),
        "auth": _auth(data["routes"]),
        "models": [_table(["Model", "Fields", "Defined in"], models)],
        "components": [_table(["Component", "Defined in"], components)],
    }
    return {
        page: "\n\n".join([f"# {page.capitalize()} of {_code(repo)}", *blocks])
        for page, blocks in bodies.items()
    }


def _routes(data: MapData) -> list[str]:
    # Only this page names the commit, so that the others get a new version only when they change.
    blocks = [f"Mapped at commit {_code(data['commit'])}."] if "commit" in data else []
    rows = [[_codes(r["methods"]), _code(r["path"]), _guard(r["auth"]), _place(r)] for r in data["routes"]]
    blocks.append(_table(["Methods", "Path", "Auth", "Defined in"], rows))
    if data["warnings"]:
        blocks += ["## Warnings", "\n".join(f"- {_code(warning)}" for warning in data["warnings"])]
    return blocks


def _auth(routes: Sequence[MappedRoute]) -> list[str]:
    groups: dict[str, list[list[str]]] = {}
    for route in sorted(routes, key=lambda route: route["auth"] == NO_AUTH):
        row = [_codes(route["methods"]), _code(route["path"]), _place(route)]
        groups.setdefault(route["auth"], []).append(row)
    blocks = [_AUTH_CAVEAT]
    for auth, rows in groups.items():
        blocks += [f"## Auth: {_guard(auth)}", _table(["Methods", "Path", "Defined in"], rows)]
    return blocks


def _guard(auth: str) -> str:
    return auth if auth == NO_AUTH else _code(auth)


def _place(entry: Located) -> str:
    return _code(f"{entry['file']}:{entry['line']}" if entry["file"] and entry["line"] else entry["file"])


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    if not rows:
        return f"{NO_AUTH.capitalize()}."
    # A bar ends a cell even inside a code span.
    cells = ([cell.replace("|", r"\|") for cell in row] for row in [headings, ["---"] * len(headings), *rows])
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _codes(texts: Sequence[str]) -> str:
    return ", ".join(map(_code, texts))


def _code(text: str) -> str:
    line = squeeze(text)
    if "`" not in line:
        return f"`{line}`" if line else ""
    fence = "`" * (max(map(len, re.findall("`+", line))) + 1)
    return f"{fence} {line} {fence}"
