"""Measures how many of the rules that tasks need reach the agent: python -m tests.bench.delivery TASKS

TASKS has a folder for each repository. In that, files/ holds its instruction files at their paths, each with
.txt added, and tasks.json is {tasks: [{prompt, paths, needs}], idle: [prompt]}. A task's `paths` are the
files that it opens, and its `needs` are exact pieces of the rules that it needs. An idle prompt needs none.
"""

import json
import tempfile
import time
from collections import defaultdict
from itertools import takewhile
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import click
import yaml

from memory.client.hook.loaded import loaded_hashes
from memory.common.globs import covering
from memory.common.limits import BYTES_PER_TOKEN
from memory.common.origins import file_hash
from memory.formats.clients.events import Event
from memory.formats.clients.hooks import HOOKS
from tests.bench.carryover import Carryover
from tests.bench.hooked import CLIENT, Checkout
from tests.bench.report import markdown
from tests.installation import CARRYOVER

WHOLE, REMOVED, LEFT = "Covering files, whole", "Hook, files removed", "Hook, files left"
# A shorter line, such as a code fence, may stand in two texts by chance.
LEAST_REPEATED_CHARS = 20
COLUMNS = ["Needs", "Arrive", "By prompt", "In briefing", "After it", "Own files", "Twice", "Idle, silent"]
LEGEND = """\
Arrive: the share of needs that reach the agent by the prompt and the files. By prompt: before it opens one.
In briefing, After it: the tokens that the hook sends a task, on average. Own files: those that the client
loads by itself. Twice: those of the hook's that are also in these files."""


class Given(NamedTuple):
    """The texts that one task was given."""

    task: dict
    briefing: str = ""
    at_prompt: str = ""
    at_files: str = ""
    # What the client loads by itself: at the start, and once the task's files are open.
    own_at_start: str = ""
    own: str = ""

    def missed(self):
        return self._not_in(self.briefing, self.at_prompt, self.at_files, self.own)

    def missed_by_prompt(self):
        return self._not_in(self.briefing, self.at_prompt, self.own_at_start)

    def _not_in(self, *texts):
        given = unspaced("".join(texts))
        return [need for need in self.task["needs"] if unspaced(need) not in given]

    def twice(self):
        own, lines = unspaced(self.own), f"{self.briefing}\n{self.at_prompt}\n{self.at_files}".splitlines()
        return "\n".join(
            line.strip()
            for line in lines
            if len(bare := unspaced(line)) >= LEAST_REPEATED_CHARS and bare in own
        )


class Outcome(NamedTuple):
    given: list[Given]
    # Each idle prompt, with what it was sent.
    idle: list[tuple[str, str]]


def unspaced(text):
    return "".join(text.split())


def read_files(repository):
    folder = repository / "files"
    return {
        file.relative_to(folder).as_posix().removesuffix(".txt"): file.read_text(encoding="utf-8")
        for file in sorted(folder.rglob("*.txt"))
    }


def covers(name, text, paths):
    """Worked out here and not by the import, so that a fault in that does not move the baseline."""
    front = yaml.safe_load(text.split("---")[1]) if text.startswith("---\n") else None
    patterns = isinstance(front, dict) and (front.get("paths") or front.get("globs") or front.get("applyTo"))
    if patterns and not front.get("alwaysApply"):
        patterns = list(map(str.strip, patterns.split(","))) if isinstance(patterns, str) else patterns
        return any(covering(patterns, path) for path in paths)
    # The folder that holds the file, or that holds its .claude or .cursor.
    folder = tuple(takewhile(lambda part: not part.startswith("."), name.split("/")[:-1]))
    return not folder or any(tuple(path.split("/")[: len(folder)]) == folder for path in paths)


def with_own_files(task, files):
    def loaded(paths):
        return "".join(text for name, text in files.items() if covers(name, text, paths))

    return Given(task, own_at_start=loaded([]), own=loaded(task["paths"]))


def loaded_by_client(checkout, files):
    hashes = loaded_hashes(HOOKS[CLIENT], Event("start", ""), str(checkout.root))
    return {name: text for name, text in files.items() if file_hash(text.encode()) in hashes}


def through_the_hook(checkout, labelled, own):
    def work(prompt, paths=()):
        session, briefing = checkout.start()
        at_prompt = checkout.prompt(session, prompt)
        at_files = "".join(checkout.open(session, path) for path in paths)
        return {"briefing": briefing, "at_prompt": at_prompt, "at_files": at_files}

    given = [
        with_own_files(task, own)._replace(**checkout.undisturbed(work, task["prompt"], task["paths"]))
        for task in labelled["tasks"]
    ]
    idle = [(prompt, checkout.undisturbed(work, prompt)["at_prompt"]) for prompt in labelled["idle"]]
    return Outcome(given, idle)


def measure(repository, model):
    """By the way of delivery."""
    files, labelled = read_files(repository), json.loads((repository / "tasks.json").read_bytes())
    whole = Outcome([with_own_files(task, files) for task in labelled["tasks"]], [])
    with tempfile.TemporaryDirectory() as folder:
        store = Carryover(Path(folder, "data"), model)
        with store.running():
            checkout = Checkout(Path(folder), store)
            for name, text in files.items():
                (checkout.root / name).parent.mkdir(parents=True, exist_ok=True)
                (checkout.root / name).write_text(text, encoding="utf-8")
            checkout.git("add", "--force", ".")
            checkout.run([CARRYOVER, "import", "--checkout", "--raise-limit"])
            store.settle()
            own = loaded_by_client(checkout, files)
            left = through_the_hook(checkout, labelled, own)
            checkout.git("rm", "-r", "--force", ".")
            # Files that the client does not load make no difference by being there.
            removed = through_the_hook(checkout, labelled, {}) if own else left
    return {WHOLE: whole, REMOVED: removed, LEFT: left}


def row(outcomes):
    given = [each for outcome in outcomes for each in outcome.given]
    idle = [text for outcome in outcomes for _, text in outcome.idle]
    needs = sum(len(each.task["needs"]) for each in given)
    missed = [sum(len(of(each)) for each in given) for of in (Given.missed, Given.missed_by_prompt)]
    texts = [(each.briefing, each.at_prompt + each.at_files, each.own, each.twice()) for each in given]
    return [
        str(needs),
        *(f"{1 - count / needs:.3f}" if needs else "" for count in missed),
        *(
            f"{mean(len(text.encode()) for text in kind) / BYTES_PER_TOKEN:,.0f}"
            for kind in zip(*texts, strict=True)
        ),
        f"{idle.count('')} of {len(idle)}" if idle else "",
    ]


def table(results):
    rows, in_all = [["Repository", "Delivery", *COLUMNS]], defaultdict(list)
    for name, outcomes in results.items():
        for way, outcome in outcomes.items():
            rows.append([name, way, *row([outcome])])
            in_all[way].append(outcome)
    return markdown(rows + [["All", way, *row(outcomes)] for way, outcomes in in_all.items()])


def misses(results):
    for name, outcomes in results.items():
        for each in outcomes[REMOVED].given:
            if missed := each.missed():
                yield f"{name}: {each.task['prompt']}\n  opens {' '.join(each.task['paths'])}"
                yield from (f"  missed: {need}" for need in missed)
        yield from (f"{name}: not silent at: {prompt}" for prompt, text in outcomes[REMOVED].idle if text)


@click.command(help=__doc__)
@click.argument("tasks", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--model", default="", help="Measure with this embedding model.")
@click.option("--misses", "list_misses", is_flag=True, help="List what was missed with the files removed.")
def main(tasks, model, list_misses):
    repositories = sorted(file.parent for file in tasks.glob("*/tasks.json"))
    if not repositories:
        raise click.UsageError(f"No folder in {tasks} has a tasks.json.")
    results = {}
    for repository in repositories:
        click.echo(f"{time.strftime('%X')} {repository.name}", err=True)
        results[repository.name] = measure(repository, model)
    click.echo("\n\n".join([f"Model: {model or 'none'}.", table(results), LEGEND]))
    if list_misses:
        click.echo("\n".join(["", *misses(results)]))


if __name__ == "__main__":
    main()
