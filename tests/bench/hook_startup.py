"""Times a prompt's hook at 1,000 memories against Python's own start: python -m tests.bench.hook_startup"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.installation import CARRYOVER, Installation

ROUNDS = 30
MEMORIES = 1_000
BASELINE = [sys.executable, "-c", "import json, http.client"]
HOOK = [f"{CARRYOVER}-hook", "claude-code", "--project", "shop"]
PROMPTS = {
    "a prompt that recalls": "Why does courier{n} quote the wrong rate for heavy parcels?",
    "one with a secret": "Rates of courier{n} fail with API_TOKEN=q8Zr2LmX91vBt4Ke at https://example.com/a",
    "an idle one": "go on",
}


def timed(command, env, **event):
    start = time.perf_counter()
    done = subprocess.run(command, input=json.dumps(event).encode(), env=env, capture_output=True, check=True)
    assert not done.stderr, done.stderr
    return time.perf_counter() - start, done.stdout


def one_round(env, folder, n):
    times = [timed(BASELINE, env)[0]]
    for index, prompt in enumerate(PROMPTS.values()):
        run = {"session_id": f"{n}-{index}", "cwd": folder}
        timed(HOOK, env, hook_event_name="SessionStart", **run)
        took, output = timed(HOOK, env, hook_event_name="UserPromptSubmit", prompt=prompt.format(n=n), **run)
        assert bool(output) == ("{n}" in prompt), output
        times.append(took)
    return times


def main():
    with tempfile.TemporaryDirectory() as folder:
        installation = Installation(folder, XDG_CACHE_HOME=folder, CARRYOVER_PROJECT="shop")
        # An installed package has its bytecode.
        installation.env.pop("PYTHONDONTWRITEBYTECODE", None)
        key = installation.bootstrap()
        facts = Path(folder, "facts.md")
        fact = "# Courier{n}\nThe rate of courier{n} comes from table {n}. It ships from depot {n}.\n"
        facts.write_text("".join(fact.format(n=n) for n in range(MEMORIES)))
        with installation.serve() as server:
            installation.env |= {"CARRYOVER_URL": server.url, "CARRYOVER_API_KEY": key}
            assert server.call("PATCH", "/api/v1/projects/shop", key, {"maxMemories": MEMORIES})[0] == 200
            installation.run("import", facts, check=True)
            rounds = [one_round(installation.env, folder, n + 100) for n in range(ROUNDS + 3)]
    medians = [statistics.median(times) for times in zip(*rounds[3:], strict=True)]
    for name, median in zip(["import json, http.client", *PROMPTS], medians, strict=True):
        print(f"{name:26} {median * 1000:6.1f} ms  {median / medians[0]:.2f}")
    raise SystemExit(max(medians) > 2 * medians[0])


if __name__ == "__main__":
    main()
