"""The same work for every product. A product turns an empty folder into a store like `Carryover`."""

import re
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.bench.workload import take

RESULTS = 10
DEPTH = 5
WARM_UP = 3
# Or a quick read would be timed within a fraction of a second, which one busy moment can spoil.
LEAST_SECONDS = 3
CLIENTS, SEARCHES_A_CLIENT = 32, 15
THROUGHPUT = f"searches a second, {CLIENTS} clients"
MEMORY = "memory, MB"
START = "first answer, s"


def costs(product, workload, size, rounds, skip):
    """By measure: a list of milliseconds, or one figure."""
    facts, queries = workload.facts(), workload.queries()
    found = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        store = product(Path(folder))
        store.fill(take(facts, size - rounds - WARM_UP))
        # A new process, so that what the bulk fill took does not count as memory.
        start = time.perf_counter()
        with store.running():
            store.search(next(queries), RESULTS)
            found[START] = time.perf_counter() - start
            store.settle()
            found["add"] = [timed(store.add, *fact) for fact in take(facts, WARM_UP + rounds)][WARM_UP:]
            store.settle()
            reads = {"search": lambda query: store.search(query, RESULTS)}
            reads |= {} if "pages" in skip else store.other_reads()
            # Each in a run of its own, as the peers' searches are.
            for name, read in reads.items():
                found[name] = timings(read, queries, rounds)
            found[MEMORY] = kilobytes(store.pid) / 1024
            if "clients" not in skip:
                batches = [take(queries, SEARCHES_A_CLIENT) for _ in range(CLIENTS)]
                found[THROUGHPUT] = store.searches_a_second(batches)
    return dict(found)


def recall(product, files):
    """Nothing here is timed, so two files are worked on at once."""
    with ThreadPoolExecutor(2) as pool:
        return [hit for found in pool.map(lambda file: hits(product, file), files) for hit in found]


def hits(product, file):
    """For each of the file's questions, whether a relevant memory is among the first results."""
    with tempfile.TemporaryDirectory() as folder:
        store = product(Path(folder))
        store.fill([(memory["key"], memory["text"]) for memory in file["memories"]])
        with store.running():
            store.settle()
            return [
                not set(question["relevant"]).isdisjoint(store.search(question["query"], DEPTH))
                for question in file["questions"]
            ]


def timings(read, queries, rounds):
    for query in take(queries, WARM_UP):
        read(query)
    found = []
    while len(found) < rounds or sum(found) < LEAST_SECONDS * 1000:
        found.append(timed(read, next(queries)))
    return found


def timed(call, *arguments):
    start = time.perf_counter()
    call(*arguments)
    return (time.perf_counter() - start) * 1000


def kilobytes(pid):
    """The proportional set size of a process and its descendants. Linux only."""
    process = Path("/proc", str(pid))
    own = int(re.search(r"^Pss: +(\d+)", (process / "smaps_rollup").read_text(), re.MULTILINE)[1])
    children = [child for task in process.glob("task/*/children") for child in task.read_text().split()]
    return own + sum(map(kilobytes, children))
