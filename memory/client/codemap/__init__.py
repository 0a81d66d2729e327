"""Maps a checkout's routes, models and components by parsing it.

A reader is a module of `python` or `javascript` that defines `read(checkout: Checkout, found: Collector)`.
"""

import importlib
import pkgutil
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from memory.client.codemap import javascript, python
from memory.client.codemap.checkout import Checkout
from memory.client.codemap.shapes import Collector


def map_checkout(root: Path, progress: Callable[[int, int], None] | None = None) -> dict[str, Any]:
    """`progress` is told how many readers have finished, and how many there are."""
    found = Collector()
    checkout = Checkout(root, found)
    readers = _readers()
    for done, reader in enumerate(readers, start=1):
        try:
            reader.read(checkout, found)
        except RecursionError:
            name = reader.__name__.rpartition(".")[2]
            found.warn(".", f"the {name} reader stopped early: the code is nested too deeply")
        if progress:
            progress(done, len(readers))
    commit = checkout.commit()
    return ({"commit": commit} if commit else {}) | found.as_json()


def _readers() -> list[ModuleType]:
    modules = (
        importlib.import_module(module.name)
        for language in (python, javascript)
        for module in pkgutil.iter_modules(language.__path__, f"{language.__name__}.")
    )
    return [module for module in modules if hasattr(module, "read")]
