"""Measures what Carryover costs to run and how well it recalls: python -m tests.bench.costs"""

from functools import partial
from pathlib import Path

import click

from memory.rules.limits import MOST_SLOTS
from tests.bench import measures, report
from tests.bench.carryover import Carryover
from tests.bench.workload import Generated, Recorded, read_folder

PARTS = {
    "keywords": "Carryover without the model",
    "costs": "all but hit@5",
    "recall": "hit@5",
    "pages": "list, Memory tab and briefings",
    "clients": "parallel clients",
}


@click.command(help=__doc__)
@click.option(
    "--data", type=click.Path(exists=True, file_okay=False, path_type=Path), help=read_folder.__doc__
)
@click.option("--model", default="", help="Also measure with this embedding model.")
@click.option(
    "--size",
    "sizes",
    type=click.IntRange(100, MOST_SLOTS),
    multiple=True,
    default=[100, 1_000, 3_000, 10_000],
    help="Memories in the project. May repeat.",
)
@click.option("--rounds", type=click.IntRange(2, 90), default=40, help="Timed calls for each figure.")
@click.option(
    "--skip",
    type=click.Choice(list(PARTS)),
    multiple=True,
    help="May repeat. " + "; ".join(f"{name}: {meaning}" for name, meaning in PARTS.items()),
)
def main(data, model, sizes, rounds, skip):
    files = read_folder(data) if data else []
    if data and not files:
        raise click.UsageError(f"{data} has no JSON file.")
    workload = Recorded(files) if files else Generated()
    products = {} if "keywords" in skip else {report.KEYWORDS: Carryover}
    products |= {report.MODEL: partial(Carryover, model=model)} if model else {}
    figures = {}
    for name, product in products.items():
        for size in [] if "costs" in skip else sizes:
            click.echo(f"{name}: {size:,} memories", err=True)
            found = measures.costs(product, workload, size, rounds, skip)
            figures |= {(name, measure, size): value for measure, value in found.items()}
        if files and "recall" not in skip:
            click.echo(f"{name}: {report.RECALL}", err=True)
            figures[name, report.RECALL, 0] = [hit for file in files for hit in measures.hits(product, file)]
    click.echo(f"{report.table(figures)}\n\n{report.verdicts(figures)}")


if __name__ == "__main__":
    main()
