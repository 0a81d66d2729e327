"""Finds the file that a Python import names."""

import posixpath
import sys
from collections import defaultdict
from pathlib import PurePosixPath

from memory.client.codemap.checkout import Checkout
from memory.client.codemap.values import External, Module

# Imports of these names mean the library, even if the checkout has a file such as shop/flask.py.
_LIBRARIES = sys.stdlib_module_names | {
    *("alembic", "django", "fastapi", "flask", "pydantic", "rest_framework", "sqlalchemy", "sqlmodel")
}


class Imports:
    def __init__(self, checkout: Checkout) -> None:
        self.files = dict.fromkeys(checkout.files(".py"))
        # The file of each module and package, by the path that `Module` has. A package hides a module.
        self._file_of = {file.removesuffix(".py"): file for file in self.files}
        packages = [file for file in self.files if posixpath.basename(file) == "__init__.py"]
        self._file_of |= {posixpath.dirname(file): file for file in packages}
        folders = {str(folder) for file in self.files for folder in PurePosixPath(file).parents[:-1]}
        self._paths = folders | {file.removesuffix(".py") for file in self.files}
        # By name, the modules and packages that are in no package, so that their folder could be on sys.path.
        self._top_level = defaultdict(list)
        for path in sorted(self._paths):
            if f"{posixpath.dirname(path)}/__init__.py" not in self.files:
                self._top_level[posixpath.basename(path)].append(path)
        self._root_name = checkout.root.resolve().name

    def find(self, dotted: str, importer: str) -> Module | External:
        """Resolves an import, looking in the folders above `importer` and then elsewhere in the checkout."""
        path = dotted.lstrip(".").replace(".", "/")
        if dotted.startswith("."):
            for _ in range(len(dotted) - len(dotted.lstrip("."))):
                importer = posixpath.dirname(importer)
            return Module(posixpath.join(importer, path).rstrip("/"))
        top, _, below = path.partition("/")
        folder = importer
        while folder:
            folder = posixpath.dirname(folder)
            nearby = posixpath.join(folder, path)
            # Inside a package, `import celery` in celery.py means the library and not the file itself.
            itself = f"{nearby}.py" == importer and f"{folder}/__init__.py" in self.files
            if nearby in self._paths and not itself and self._may_import_from(folder, top):
                return Module(nearby)
        if top not in _LIBRARIES:
            if top == self._root_name and (not below or below in self._paths):
                return Module(below)
            elsewhere = [posixpath.join(start, below).rstrip("/") for start in self._top_level.get(top, [])]
            elsewhere = [path for path in elsewhere if path in self._paths and f"{path}.py" != importer]
            if len(elsewhere) == 1:
                return Module(elsewhere[0])
        return External(dotted, dotted.rpartition(".")[2])

    def file(self, module: Module) -> str | None:
        return self._file_of.get(module.path)

    def submodule(self, module: Module, name: str) -> Module | None:
        path = posixpath.join(module.path, name)
        return Module(path) if path in self._paths else None

    def _may_import_from(self, folder: str, top: str) -> bool:
        """Whether `import top` could mean a file in `folder`, and not a library of the same name."""
        if top not in _LIBRARIES:
            return True
        return top in sys.stdlib_module_names and posixpath.join(folder, "__init__.py") not in self.files
