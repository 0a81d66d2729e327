"""Times a prompt's hook, and recall as a project grows: python -m tests.bench.recall_speed"""

import contextlib
import random
import sys
import tempfile
import uuid
from functools import partial
from pathlib import Path
from statistics import median

import click

from tests.bench.carryover import Carryover, as_memory
from tests.bench.hooked import Checkout
from tests.bench.measures import WARM_UP, timed
from tests.bench.report import markdown
from tests.bench.workload import WORDS, Generated, take

SMALL, LARGE = 1_000, 10_000
SCOPED_SHARE = 0.2
# A larger project has more folders, not more rules for each.
MEMORIES_A_FOLDER = 10
MOST_RATIO = 2
BARE_PYTHON = [sys.executable, "-c", "import json, http.client"]


def folders(size):
    count = int(size * SCOPED_SHARE) // MEMORIES_A_FOLDER
    return [f"src/{WORDS[number % 20]}/{WORDS[20 + number // 20]}" for number in range(count)]


def fill(store, size):
    facts = Generated().facts()
    scoped = folders(size) * MEMORIES_A_FOLDER
    store.upload(take(facts, size - len(scoped)))
    for folder in scoped:
        store.connection.write("POST", "/memories", as_memory(*next(facts)) | {"paths": [f"{folder}/**"]})


def recall(store, **asked):
    store.connection.write("POST", "/recall", {"run": str(uuid.uuid4()), "seen": [], **asked})


def medians(pairs):
    """Each pair of calls is timed one after the other, so that a busy moment slows both."""
    times = [[timed(call) for call in pair] for pair in pairs][WARM_UP:]
    return [median(column) for column in zip(*times, strict=True)]


def hook_and_python(checkout, prompts):
    # The start of each session is not timed.
    return medians(
        (partial(checkout.prompt, checkout.start()[0], prompt), partial(checkout.run, BARE_PYTHON))
        for prompt in prompts
    )


def large_and_small(stores, asked):
    for store in stores:
        # The server may have dropped it while it was idle.
        store.connection.close()
    return medians([partial(recall, store, **each) for store in stores] for each in asked)


@click.command(help=__doc__)
@click.option("--rounds", type=click.IntRange(2), default=40, help="Timed calls for each figure.")
def main(rounds):
    prompts, chance = take(Generated().queries(), WARM_UP + rounds), random.Random(0)
    paths = [f"{chance.choice(folders(SMALL))}/{chance.choice(WORDS)}.py" for _ in prompts]
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as servers:
        stores = [Carryover(Path(folder, str(size))) for size in (LARGE, SMALL)]
        for store, size in zip(stores, (LARGE, SMALL), strict=True):
            servers.enter_context(store.running())
            fill(store, size)
        growth = f"at {LARGE:,} / at {SMALL:,}"
        figures = {
            f"Recall by prompt, {growth}": large_and_small(stores, [{"prompt": each} for each in prompts]),
            f"Recall by path, {growth}": large_and_small(stores, [{"paths": [each]} for each in paths]),
        }
        checkout = Checkout(Path(folder), stores[1])
        name = f"A prompt's hook at {SMALL:,} / Python importing json and http.client"
        figures[name] = checkout.undisturbed(hook_and_python, checkout, prompts)
    rows = [
        [name, f"{a:.1f} / {b:.1f}", f"{a / b:.2f}", "met" if a / b <= MOST_RATIO else "missed"]
        for name, (a, b) in figures.items()
    ]
    click.echo(f"Generated memories, {SCOPED_SHARE:.0%} of them with paths. No model. Rounds: {rounds}.\n")
    click.echo(markdown([["Measure", "Median, ms", "Ratio", f"At most {MOST_RATIO}"], *rows]))


if __name__ == "__main__":
    main()
