"""Measures what Carryover costs to run and how well it recalls: python -m tests.bench.costs"""

import time
from functools import partial
from pathlib import Path

import click

from memory.common.limits import MOST_SLOTS
from tests.bench import measures, report
from tests.bench.carryover import Carryover
from tests.bench.peers.stores import PEERS
from tests.bench.workload import Generated, Recorded, read_folder

PARTS = {
    "keywords": "Carryover without the model",
    "model": "Carryover with the model",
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
@click.option(
    "--peer", "peers", type=click.Choice(["all", *PEERS]), multiple=True, help="Needs --model. May repeat."
)
def main(data, model, sizes, rounds, skip, peers):
    files = read_folder(data) if data else []
    if data and not files:
        raise click.UsageError(f"{data} has no JSON file.")
    if peers and not model:
        raise click.UsageError("The peers need --model.")
    workload = Recorded(files) if files else Generated()
    figures, failures = {}, []
    notes = [f"Model: {model or 'none'}. Texts: {data.name if data else 'generated'}. Rounds: {rounds}."]

    def measure(name, product, sizes, skip):
        for size in [] if "costs" in skip else sizes:
            click.echo(f"{time.strftime('%X')} {name}: {size:,} memories", err=True)
            found = measures.costs(product, workload, size, rounds, skip)
            figures.update({(name, what, size): value for what, value in found.items()})
        if files and "recall" not in skip:
            click.echo(f"{time.strftime('%X')} {name}: {report.RECALL}", err=True)
            figures[name, report.RECALL, 0] = measures.recall(product, files)

    if "keywords" not in skip:
        measure(report.KEYWORDS, Carryover, sizes, skip)
    if model and "model" not in skip:
        measure(report.MODEL, partial(Carryover, model=model), sizes, skip)
    peer_size = min(report.PEER_SIZE, max(sizes))
    for name in PEERS if "all" in peers else peers:
        notes.append(f"{name}: {' '.join(PEERS[name].PINS)}")
        try:
            click.echo(f"{time.strftime('%X')} {name}: its environment", err=True)
            command, variables = PEERS[name].prepare(model)
            product = partial(PEERS[name], command=command, variables=variables)
            measure(name, product, [peer_size], [*skip, "pages", "clients"])
        # Whatever stops one peer, the other figures still stand.
        except Exception as error:
            failures.append(f"{name} could not be run: {type(error).__name__}: {error}")
    click.echo("\n\n".join(["\n".join(notes), report.table(figures), *failures, report.verdicts(figures)]))
    raise SystemExit(bool(failures))


if __name__ == "__main__":
    main()
