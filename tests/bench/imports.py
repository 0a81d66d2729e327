"""Times `carryover import --checkout` as a person waits for it: python -m tests.bench.imports FOLDER

It runs the real command against the real server, on a checkout made from the folder's instruction files.
"""

import statistics
import tempfile
import time
from pathlib import Path

import click

from memory.common.limits import MOST_SLOTS
from tests.bench import real_text
from tests.bench.carryover import Carryover
from tests.bench.report import markdown

IMPORTS = ("First import", "Again, unchanged", "Again, one file changed")
STEPS = (IMPORTS[0], "A briefing straight after it", *IMPORTS[1:])


def wait_until_indexed(server):
    """Up to 10 seconds after an import, the server indexes the project. That would slow the next step."""
    time.sleep(10)
    before = 0
    while (used := server.cpu_seconds()) > before + 0.02:
        before = used
        time.sleep(0.2)


def time_steps(uploads):
    """Yields the seconds that each step took."""
    with tempfile.TemporaryDirectory() as home:
        checkout, server = Path(home, "shop"), Carryover(Path(home, "data"), HOME=home)
        real_text.commit(uploads, checkout)
        with server.running():
            server.connection.write("PATCH", "", {"maxMemories": MOST_SLOTS})
            server.installation.env |= {"CARRYOVER_URL": server.server.url, "CARRYOVER_API_KEY": server.key}
            for step in IMPORTS:
                if step == IMPORTS[-1]:
                    name, data = uploads[0]
                    (checkout / name).write_bytes(data + b"\nAsk before you delete a branch.\n")
                start = time.monotonic()
                done = server.installation.run("import", "--checkout", "--project", "shop", cwd=checkout)
                took = time.monotonic() - start
                assert done.returncode == 0, done.stderr
                yield took
                if step == IMPORTS[0]:
                    # It waits for the search for conflicts, which the import has left to the background.
                    start = time.monotonic()
                    server.brief(recall="true")
                    yield time.monotonic() - start
                    wait_until_indexed(server)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--size", "sizes", type=click.IntRange(10, 9_000), multiple=True, default=[500, 5_000])
@click.option("--runs", type=click.IntRange(1), default=5)
def main(folder, sizes, runs):
    rows = [["Sections", "Step", "Median seconds (range)"]]
    for size in sizes:
        uploads = real_text.checkout(real_text.read_folder(folder), size)
        by_step = zip(*[list(time_steps(uploads)) for _ in range(runs)], strict=True)
        for step, waits in zip(STEPS, by_step, strict=True):
            spread = f"{statistics.median(waits):.2f} ({min(waits):.2f} to {max(waits):.2f})"
            rows.append([f"{size:,}", step, spread])
    click.echo(markdown(rows))


if __name__ == "__main__":
    main()
