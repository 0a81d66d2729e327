"""Builds a checkout's code map by running one reader for each supported framework."""

import contextlib
import gc
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from memory.client.codemap.checkout import Checkout
from memory.client.codemap.javascript import express, nextjs, react
from memory.client.codemap.javascript import models as javascript_models
from memory.client.codemap.python import django, fastapi, flask
from memory.client.codemap.python import models as python_models
from memory.client.codemap.python.tracer import PythonTracer
from memory.client.failures import Failure
from memory.client.git import Git


@contextlib.contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Traced values are kept until the end, so collecting frees little. It can take a third of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_garbage_collection()
def map_checkout(root: Path, progress: Callable[[int, int], None] | None = None) -> dict[str, Any]:
    """`progress` is called after each reader, with the number that have finished and the total."""
    checkout = Checkout(root)
    python = PythonTracer(checkout)
    readers: dict[str, Callable[[], None]] = {
        "Python": python.trace_all,
        "Python model": lambda: python_models.read(python),
        "Django": lambda: django.read(python),
        "FastAPI": lambda: fastapi.read(python),
        "Flask": lambda: flask.read(python),
        "Drizzle": lambda: javascript_models.read_drizzle(checkout),
        "Express": lambda: express.read(checkout),
        "Mongoose": lambda: javascript_models.read_mongoose(checkout),
        "Next.js": lambda: nextjs.read(checkout),
        "Prisma": lambda: javascript_models.read_prisma(checkout),
        "React": lambda: react.read(checkout),
    }
    for done, (name, read) in enumerate(readers.items(), start=1):
        try:
            read()
        except RecursionError:
            checkout.map.warn(".", f"the {name} reader stopped early: the code is nested too deeply")
        if progress:
            progress(done, len(readers))
    with contextlib.suppress(Failure):
        if commit := Git(root).commit("HEAD"):
            return {"commit": commit, **checkout.map.as_json()}
    return checkout.map.as_json()
