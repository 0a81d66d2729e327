"""Times every page, command and tool, cold and warm, on real text: python -m tests.bench.every_call FOLDER

The pages, routes and tools are those of tests/access/rules.py. Cold means that no index is in memory.
"""

import re
from pathlib import Path

import click

from tests.bench import real_text
from tests.bench.in_process import empty_installation
from tests.bench.report import markdown


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--size", "sizes", type=click.IntRange(10, 9_000), multiple=True, default=[500, 5_000])
@click.option("--only", default="", metavar="REGEX", help="Time only the calls whose name matches.")
def main(folder, sizes, only):
    files, times = real_text.read_folder(folder), {}
    with empty_installation():
        from tests.bench.calls import Project

        for size in sizes:
            with Project(real_text.checkout(files, size)) as project:
                for name, *figures in project.time_all(re.compile(only).search):
                    click.echo(f"{project.size():,} memories: {name} {figures}", err=True)
                    times.setdefault(name, []).extend(figures)
    head = ["CPU, ms", *(f"{size:,} {state}" for size in sizes for state in ("cold", "warm"))]
    slowest_first = sorted(times, key=lambda name: -times[name][-1])
    rows = [[name, *("" if ms is None else f"{ms:,}" for ms in times[name])] for name in slowest_first]
    click.echo(markdown([head, *rows]))


if __name__ == "__main__":
    main()
