"""Times `carryover check` against `git log --name-status`: python -m tests.bench.check"""

import json
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from tests.installation import Installation

COMMITS, FILES, MEMORIES, ROUNDS = 10_000, 2_000, 1_000, 5


def history(rng, live, gone):
    """For `git fast-import`. Each commit edits three files; one in ten also renames one, or replaces it."""

    def write(path, text):
        return f"M 644 inline {path}\ndata {len(text)}\n{text}\n"

    def edit(path, number):
        return write(path, "".join(f"line {n} of {path}\n" for n in range(20)) + f"edit {number}\n")

    for number in range(COMMITS):
        yield f"commit refs/heads/main\ncommitter A <a@example.com> {10**9 + number} +0000\ndata 6\nChange\n"
        if number % 10 == 9:
            gone.append(old := live.pop(rng.randrange(len(live))))
            live.append(new := f"{old.rpartition('/')[0]}/new{number}.py")
            yield f"R {old} {new}\n" if number % 20 == 9 else f"D {old}\n{edit(new, number)}"
        if number % 100 == 0:
            yield write("Makefile", f"step{number}:\n")
        yield from (edit(path, number) for path in (rng.sample(live[:-1], 3) if number else live))


def timed(run):
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def main():
    rng, gone = random.Random(1), []
    live = [f"src/area{n % 10}/part{n % 100}/file{n}.py" for n in range(FILES)]
    with tempfile.TemporaryDirectory() as folder:
        repo = Path(folder, "repo")

        def git(*arguments, **more):
            subprocess.run(["git", "-C", repo, *arguments], check=True, stdout=subprocess.PIPE, **more)

        repo.mkdir()
        git("init", "-b", "main")
        git("fast-import", "--quiet", input="".join(history(rng, live, gone)).encode())
        git("reset", "--hard")
        named = [rng.choice(live if n % 10 else gone) for n in range(MEMORIES)]
        named[1] = "`make step100`"
        facts = Path(folder, "facts.md")
        prose = "Ask the team that owns it before you change how it works. " * 4
        facts.write_text(
            "".join(f"# Fact {n}\nPart {n} is in {name}. {prose}\n" for n, name in enumerate(named))
        )
        installation = Installation(folder, XDG_CACHE_HOME=folder)
        key = installation.bootstrap()
        room = f"from memory.models import Scope; Scope.objects.update(max_memories={MEMORIES})"
        with installation.serve() as server:
            installation.env |= {
                "CARRYOVER_URL": server.url,
                "CARRYOVER_API_KEY": key,
                "CARRYOVER_PROJECT": "shop",
            }
            installation.run("manage", "shell", "-c", room, check=True)
            installation.run("import", facts, check=True)
            items = json.loads(installation.run("check", repo, "--json").stdout)["items"]
            assert len(items) == MEMORIES // 10 + 1, len(items)
            commands = [lambda: git("log", "--name-status"), lambda: installation.run("check", repo)]
            rounds = [list(map(timed, commands)) for _ in range(ROUNDS)]
    log, check = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"git log --name-status {log:.2f} s, carryover check {check:.2f} s: {check / log:.2f} times")
    raise SystemExit(check > 3 * log)


if __name__ == "__main__":
    main()
