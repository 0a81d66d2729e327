"""The table and the targets. `figures` is keyed by product, measure and size."""

import math
import operator
import statistics

from tests.bench.measures import DEPTH, MEMORY, START, THROUGHPUT

KEYWORDS, MODEL = "Carryover", "Carryover, model"
MEM0, BASIC_MEMORY, REFERENCE = "mem0", "basic-memory", "server-memory"
RECALL = f"hit@{DEPTH}"
TIMED = ["add", "list", "Memory tab", "search", "briefing", "briefing, task"]
PEER_SIZE = 3_000
_BOUNDS = {"at least": operator.ge, "at most": operator.le}


def table(figures):
    products = list(dict.fromkeys(product for product, _, _ in figures))
    rows = [["Measure", "Memories", *products]]
    for measure in [*TIMED, THROUGHPUT, MEMORY, START, RECALL]:
        label = f"{measure}, ms (median / p95)" if measure in TIMED else measure
        for size in sorted({size for _, name, size in figures if name == measure}):
            cells = [cell(measure, figures.get((product, measure, size))) for product in products]
            rows.append([label, f"{size:,}" if size else "", *cells])
    return markdown(rows)


def cell(measure, value):
    if value is None:
        return ""
    if measure in TIMED:
        slow = statistics.quantiles(value, n=20, method="inclusive")[-1]
        return f"{statistics.median(value):.1f} / {slow:.1f}"
    if measure == RECALL:
        share = statistics.mean(value)
        return f"{share:.3f} ± {math.sqrt(share * (1 - share) / len(value)):.3f}"
    return f"{value:.1f}" if measure == START else f"{value:,.0f}"


def targets(figures):
    """Each target's name, figure, bound and limit. The figure is NaN where the run did not measure it."""

    def of(product, measure, size=PEER_SIZE):
        value = figures.get((product, measure, size), math.nan)
        if measure == RECALL and isinstance(value, list):
            return statistics.mean(value)
        return statistics.median(value) if isinstance(value, list) else value

    searches = [of(MEM0, "search"), of(BASIC_MEMORY, "search")]
    faster = math.nan if any(map(math.isnan, searches)) else min(searches)
    for product, recall, speed, memory in [(KEYWORDS, 0.68, 20, 0.45), (MODEL, 0.77, 8, 2 / 3)]:
        yield f"{product}: {RECALL}", of(product, RECALL, 0), "at least", recall
        name = f"{product}: the faster of mem0's and basic-memory's search / search, at 3,000"
        yield name, faster / of(product, "search"), "at least", speed
        if product == KEYWORDS:
            yield f"{product}: add / mem0's, at 3,000", of(product, "add") / of(MEM0, "add"), "at most", 1
        yield (
            f"{product}: memory / mem0's, at 3,000",
            of(product, MEMORY) / of(MEM0, MEMORY),
            "at most",
            memory,
        )
        for measure in ["briefing", "briefing, task"]:
            ratio = of(product, measure, 100) / of(product, "add", 100)
            yield f"{product}: {measure} / add, at 100", ratio, "at most", 2
        for measure in ["search", "briefing", "briefing, task", "Memory tab"]:
            ratio = of(product, measure, 10_000) / of(product, measure, 1_000)
            yield f"{product}: {measure} at 10,000 / at 1,000", ratio, "at most", 3


def verdicts(figures):
    every = list(targets(figures))
    rows = [
        [name, f"{value:.3f}", f"{bound} {limit:.2g}", "met" if _BOUNDS[bound](value, limit) else "missed"]
        for name, value, bound, limit in every
        if not math.isnan(value)
    ]
    summary = f"This run measured {len(rows)} of the {len(every)} targets."
    return f"{markdown([['Target', 'Measured', 'Reach', 'Result'], *rows])}\n\n{summary}"


def markdown(rows):
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    ruled = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in ruled)
