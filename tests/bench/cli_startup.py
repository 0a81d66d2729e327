"""Times `carryover briefing` against `carryover manage check`: python -m tests.bench.cli_startup"""

import statistics
import tempfile
import time
from pathlib import Path

from tests.installation import Installation

ROUNDS = 15
COMMANDS = [("manage", "check"), ("briefing",)]


def seconds(installation, command):
    start = time.perf_counter()
    done = installation.run(*command, check=True)
    elapsed = time.perf_counter() - start
    assert command[0] == "manage" or done.stdout.startswith("# Briefing"), done.stdout
    return elapsed


def main():
    with tempfile.TemporaryDirectory() as folder:
        installation = Installation(folder, XDG_CACHE_HOME=folder)
        key = installation.bootstrap()
        facts = Path(folder, "facts.md")
        facts.write_text("".join(f"# Fact {n}\n{f'Detail {n} of the shop. ' * 20}\n" for n in range(100)))
        with installation.serve() as server:
            installation.env |= {
                "CARRYOVER_URL": server.url,
                "CARRYOVER_API_KEY": key,
                "CARRYOVER_PROJECT": "shop",
            }
            installation.run("import", facts, check=True)
            rounds = [[seconds(installation, command) for command in COMMANDS] for _ in range(ROUNDS + 1)]
    medians = [statistics.median(times) for times in zip(*rounds[1:], strict=True)]
    for command, median in zip(COMMANDS, medians, strict=True):
        print(f"{' '.join(command):16} {median * 1000:6.0f} ms  {median / medians[0]:.2f}")
    raise SystemExit(medians[1] > medians[0] / 4)


if __name__ == "__main__":
    main()
