"""Measures the CPU time to map a 2,000-file checkout: python -m tests.bench.code_map"""

import statistics
import tempfile
import time
from pathlib import Path

from memory.client.codemap.readers import map_checkout

PARTS = 400
ROUNDS = 3
MOST_SECONDS = 10
PYTHON_WORK = "".join(
    f"def step{n}(order):\n    lines = load(order.get('id'))\n    total = sum(price(x) for x in lines)\n"
    "    return round(total, 2)\n\n"
    for n in range(20)
)
SCRIPT_WORK = "".join(
    f"function step{n}(order) {{\n  const lines = load(order.id);\n  return lines.map(price);\n}}\n\n"
    for n in range(20)
)


def files():
    yield "settings.py", 'ROOT_URLCONF = "urls"'
    includes = "".join(f'    path("p{n}/", include("p{n}.urls")),\n' for n in range(PARTS))
    yield "urls.py", f"from django.urls import include, path\nurlpatterns = [\n{includes}]"
    mounts = "".join(
        f'import p{n}.api\napp.include_router(p{n}.api.router, prefix="/api/{n}")\n' for n in range(PARTS)
    )
    yield "main.py", f"from fastapi import FastAPI\napp = FastAPI()\n{mounts}"
    paths = "".join(f'    path("{n}/", views.step{n}),\n' for n in range(5))
    handlers = "".join(
        f'@router.get("/{n}")\ndef get{n}(user=Depends(current_user)): ...\n' for n in range(5)
    )
    for n in range(PARTS):
        model = f"class Order{n}(models.Model):\n    total = models.IntegerField()\n"
        yield f"p{n}/urls.py", f"from django.urls import path\nfrom . import views\nurlpatterns = [\n{paths}]"
        yield f"p{n}/views.py", PYTHON_WORK
        yield f"p{n}/models.py", f"from django.db import models\n{model}{PYTHON_WORK}"
        yield (
            f"p{n}/api.py",
            f"from fastapi import APIRouter, Depends\nrouter = APIRouter()\n{handlers}{PYTHON_WORK}",
        )
        yield f"p{n}/card.tsx", f"export function Card{n}() {{ return <p>Card</p>; }}\n{SCRIPT_WORK}"


def main():
    times = []
    with tempfile.TemporaryDirectory() as folder:
        for name, source in files():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(source)
        for _ in range(ROUNDS):
            start = time.process_time()
            result = map_checkout(Path(folder))
            times.append(time.process_time() - start)
    counts = {kind: len(found) for kind, found in result.items()}
    assert (counts["routes"], counts["models"]) == (PARTS * 10, PARTS), counts
    lines = sum(source.count("\n") for _, source in files())
    print(f"{lines:,} lines in {statistics.median(times):.1f} s of CPU: {counts}")
    if statistics.median(times) > MOST_SECONDS:
        raise SystemExit(f"That is over the limit of {MOST_SECONDS} s.")


if __name__ == "__main__":
    main()
