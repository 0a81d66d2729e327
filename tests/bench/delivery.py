"""Measures which rules reach an agent, and at what cost: python -m tests.bench.delivery TASKS

TASKS has a folder for each repository. In that, files/ holds its instruction files at their paths, each with
.txt added, and tasks.json holds the labels. A need is an exact piece of a rule.

\b
tasks    [{prompt, paths, needs}], where `paths` are the files that the task reads and edits
always   the needs of every task
actions  [{command, needs}]
idle     prompts that need nothing
longRun  the steps of one long run, each {prompt}, {read} or {edit}. It is optional
"""

import json
import tempfile
from collections import defaultdict
from itertools import cycle, takewhile
from pathlib import Path

import click
import yaml

from memory.common.globs import covering
from memory.common.limits import BYTES_PER_TOKEN
from tests.bench.carryover import Carryover
from tests.bench.hooked import Checkout, Run
from tests.bench.report import markdown
from tests.installation import CARRYOVER

ONE, ALWAYS, FOUR, LONG = "One task", "Rules for every task", "Four tasks in one run", "The long run"
COMMAND, BEFORE, IDLE = "A command, once it has run", "A commit or pull request, before it runs", "Silence"
MEASURES = [ONE, FOUR, LONG, ALWAYS, COMMAND, BEFORE, IDLE]
FOLLOW_UPS = ["ok go ahead", "now run the tests", "still failing, try again", "commit it"]
ROUTINE = ["ls -la", "pwd", "git status", "git diff --stat", "git log --oneline -5", "grep -rn TODO ."]
PUBLISHING = ("git commit", "git push", "gh pr create")
LEGEND = """\
A share is of the needs that arrived. For silence, it is of the idle prompts and routine commands that got
nothing. A cost is all that the hook gave, the briefing too, as a share of the instruction files that cover
the run's files. The tokens of an average run are in brackets."""


class Score:
    """The outcome of one measure, over any number of runs."""

    def __init__(self):
        self.tried, self.misses, self.costs = 0, [], []

    def expect(self, needs, text, where):
        self.tried += len(needs)
        self.misses += [f"{where}: {need}" for need in needs if unspaced(need) not in unspaced(text)]

    def expect_silence(self, text, where):
        self.tried += 1
        self.misses += [where] if text else []

    def charge(self, run, files):
        whole = "".join(text for name, text in files.items() if covers(name, text, run.paths))
        self.costs.append((len(run.text.encode()), len(whole.encode())))


def cell(scores):
    tried, missed = sum(each.tried for each in scores), sum(len(each.misses) for each in scores)
    parts = [f"{1 - missed / tried:.3f}"] if tried else []
    if costs := [cost for each in scores for cost in each.costs]:
        sent, whole = map(sum, zip(*costs, strict=True))
        parts.append(f"cost {sent / whole:.2f} ({sent / len(costs) / BYTES_PER_TOKEN:,.0f})")
    return ", ".join(parts)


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


def import_files(checkout, files):
    """Imports the instruction files, and then removes them from the checkout."""
    for name, text in files.items():
        checkout.write(name, text)
    checkout.git("add", "--force", ".")
    checkout.run([CARRYOVER, "import", "--checkout", "--raise-limit"])
    checkout.git("rm", "-r", "--force", ".")


def work_on(run, task):
    run.prompt(task["prompt"])
    for path in task["paths"]:
        run.read(path)
        run.edit(path)


def measure(checkout, files, labels):
    """Returns the score of each measure, and the runs by name."""
    scores, runs, tasks = defaultdict(Score), {}, labels["tasks"]

    def start(name):
        runs[name] = Run(checkout)
        return runs[name]

    for number, (task, action) in enumerate(zip(tasks, cycle(labels.get("actions") or [{}])), 1):
        run = start(name := f"task-{number}")
        work_on(run, task)
        scores[ONE].expect(task["needs"], run.text, name)
        scores[ONE].charge(run, files)
        scores[ALWAYS].expect(labels.get("always", []), run.text, name)
        if command := action.get("command"):
            before = run.command(command)
            scores[COMMAND].expect(action["needs"], run.text, f"{name}, {command}")
            if command.startswith(PUBLISHING):
                scores[BEFORE].expect(action["needs"], before, f"{name}, {command}")
    for first in range(0, len(tasks), 4):
        run = start(name := f"four-{first // 4 + 1}")
        for task in tasks[first : first + 4]:
            work_on(run, task)
            scores[FOUR].expect(task["needs"], run.text, name)
            for prompt in FOLLOW_UPS:
                run.prompt(prompt)
        scores[FOUR].charge(run, files)
    for act, texts in ((Run.prompt, labels["idle"]), (Run.command, ROUTINE)):
        for text in texts:
            run = start(f"idle-{scores[IDLE].tried + 1}")
            briefing = run.text
            act(run, text)
            scores[IDLE].expect_silence(run.text.removeprefix(briefing), text)
    if steps := labels.get("longRun"):
        run = start("long")
        for action, subject in (pair for step in steps for pair in step.items()):
            {"prompt": run.prompt, "read": run.read, "edit": run.edit}[action](subject)
        scores[LONG].charge(run, files)
    return scores, runs


def table(results):
    rows = [["Measure", "All", *results]]
    for name in MEASURES:
        scores = [each[name] for each in results.values()]
        rows.append([name, cell(scores), *(cell([score]) for score in scores)])
    return markdown(rows)


@click.command(help=__doc__)
@click.argument("tasks", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--model", default="", help="Measure with this embedding model.")
@click.option("--only", default="", help="Measure only the repositories whose names contain this.")
@click.option("--misses", is_flag=True, help="List the needs that did not arrive.")
@click.option("--transcript", multiple=True, help="Print a run: long, task-N, four-N or idle-N.")
@click.option("--transcripts", type=click.Path(path_type=Path), help="Write every run into this folder.")
def main(tasks, model, only, misses, transcript, transcripts):
    repositories = sorted(file.parent for file in tasks.glob(f"*{only}*/tasks.json".replace("**", "*")))
    if not repositories:
        raise click.UsageError(f"No such folder in {tasks} has a tasks.json.")
    results = {}
    with tempfile.TemporaryDirectory() as folder, (store := Carryover(Path(folder, "data"), model)).running():
        for repository in repositories:
            files, labels = read_files(repository), json.loads((repository / "tasks.json").read_bytes())
            checkout = Checkout(Path(folder, repository.name), store, store.add_project(repository.name))
            import_files(checkout, files)
            store.settle(checkout.project)
            with checkout.in_this_process():
                results[repository.name], runs = measure(checkout, files, labels)
            for name, run in runs.items():
                if name in transcript:
                    click.echo(f"# {repository.name}, {name}\n\n{run.transcript()}")
                if transcripts:
                    transcripts.mkdir(parents=True, exist_ok=True)
                    (transcripts / f"{repository.name}.{name}.txt").write_text(run.transcript(), "utf-8")
    click.echo("\n\n".join([f"Model: {model or 'none'}.", table(results), LEGEND]))
    for repository, scores in results.items() if misses else ():
        for name in MEASURES:
            for miss in scores[name].misses:
                click.echo(f"{name}: {repository}, {miss}")


if __name__ == "__main__":
    main()
