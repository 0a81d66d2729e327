"""Engineers whose hooks call the real server at a working pace: python -m tests.bench.working_day"""

import asyncio
import contextlib
import itertools
import json
import random
import time
import uuid
from dataclasses import dataclass, field

import click

from memory.common.limits import FILE_BUDGET, HOOK_BUDGET, RECALL_BUDGET, RECALL_PATHS, SEEN_ITEMS
from tests.bench.carryover import Connection
from tests.bench.company import Company, each_database, server_options
from tests.bench.load import Caller, Tally, percentile, request
from tests.bench.report import markdown

SECONDS_BETWEEN = {"start": 20 * 60, "prompt": 60, "file": 10, "command": 2 * 60, "guard": 10 * 60}
# The known commands that engineers run, and those that each project forbids with a guard.
COMMANDS = ("pytest", "uv add", "ruff format", "alembic upgrade", "git switch")
FORBIDDEN = ("pip install", "git push --force", "npm install", "terraform apply", "docker system prune")
RATES = [1 / seconds for seconds in SECONDS_BETWEEN.values()]
EVENTS_A_RUN = round(SECONDS_BETWEEN["start"] * sum(RATES))
LEAD_IN_SECONDS = 10
TARGET_MS, HOOK_WAITS_SECONDS = 100, 1


@dataclass
class Engineer:
    project: str
    key: str
    prompt: str
    seen: list[str] = field(default_factory=list)
    guards: list[dict] = field(default_factory=list)
    touched: list[str] = field(default_factory=list)
    run: str = field(default_factory=lambda: str(uuid.uuid4()))

    async def hook(self, company, tally, event, chance, due=None):
        """What `carryover-hook` sends, on a connection of its own."""
        if event == "start":
            self.run, self.seen, self.touched = str(uuid.uuid4()), [], []
            route, asked = "briefing", {"budget": HOOK_BUDGET, "grow": True, "recall": True}
        else:
            route, asked = "recall", {"seen": self.seen, "touched": self.touched}
            asked |= self._question(company, event, chance)
        asked = {"run": self.run, "parent": "", "client": "claude-code", "event": event, "loaded": []} | asked
        with contextlib.closing(Caller(company.server.port, tally)) as caller:
            sent = request(self.key, "POST", f"{self.project}/{route}", asked, connection="close")
            reply = await caller.call(route, sent, due)
        if reply and asked["run"] == self.run:
            answer = json.loads(reply)
            self.seen, self.guards = [*self.seen, *answer["seen"]][-SEEN_ITEMS:], answer["guards"]

    def _question(self, company, event, chance):
        if event == "prompt":
            self.prompt = chance.choice(company.prompts)
            return {"prompt": self.prompt, "budget": RECALL_BUDGET}
        if event == "file":
            path = chance.choice(company.files)
            self.touched = [*self.touched, path][-RECALL_PATHS:]
            return {"prompt": self.prompt, "paths": [path], "budget": FILE_BUDGET}
        if event == "command":
            return {"commands": [chance.choice(COMMANDS)], "budget": RECALL_BUDGET}
        guard = chance.choice(self.guards)
        return {"event": "command", "matched": {guard["id"]: guard["version"]}}


def add_guards(company):
    with contextlib.closing(Connection(company.server.port, company.admin)) as connection:
        for project, command in itertools.product(company.projects, FORBIDDEN):
            rule = {"title": f"No {command}", "content": f"Never run `{command}`.", "commands": [command]}
            connection.fetch("POST", f"{project}/memories", json.dumps(rule | {"category": "project"}))


async def whole_run(company, project, key):
    """The run's state after each event, so that the day can begin with runs of every age."""
    chance, tally, stages = random.Random(project), Tally(), []
    engineer = Engineer(project, key, company.prompts[0])
    for event in ["start", *chance.choices(list(SECONDS_BETWEEN)[1:], RATES[1:], k=EVENTS_A_RUN - 1)]:
        await engineer.hook(company, tally, event, chance)
        stages.append((engineer.seen, engineer.guards, engineer.touched))
    assert not tally.failures, tally.failed
    return project, stages


async def day(company, engineers, seconds, chance):
    """Each call starts when it is due, however many are still waiting."""
    tally, due = Tally(), time.monotonic()
    counted_from = due + min(seconds, LEAD_IN_SECONDS)
    async with asyncio.TaskGroup() as calls:
        while (due := due + chance.expovariate(len(engineers) * sum(RATES))) < counted_from + seconds:
            await asyncio.sleep(due - time.monotonic())
            [event] = chance.choices(list(SECONDS_BETWEEN), RATES)
            counted = tally if due >= counted_from else Tally()
            calls.create_task(chance.choice(engineers).hook(company, counted, event, chance, due))
    return tally


async def measure(company, counts, seconds):
    first = company.people[: len(company.projects)]
    stages = dict(await asyncio.gather(*(whole_run(company, *person) for person in first)))
    chance, rows = random.Random(0), []
    for count in counts:
        engineers = [
            Engineer(project, key, chance.choice(company.prompts), *chance.choice(stages[project]))
            for project, key in company.people[:count]
        ]
        tally = await day(company, engineers, seconds, chance)
        recalls = tally.of("recall")
        median, p95, worst = (percentile(recalls, share) * 1000 for share in (0.5, 0.95, 1))
        rows.append(
            [
                f"{count:,}",
                f"{len(tally.of()) / seconds:.0f}",
                f"{median:,.0f} / {p95:,.0f} / {worst:,.0f}",
                f"{sum(each > HOOK_WAITS_SECONDS for each in recalls):,} of {len(recalls):,}",
                tally.failed,
                "met" if p95 < TARGET_MS else "missed",
            ]
        )
    return rows


@click.command(help=__doc__, context_settings={"show_default": True})
@server_options
@click.option("--engineers", type=click.IntRange(1), multiple=True, default=[200], help="May be repeated.")
@click.option("--seconds", type=click.FloatRange(1), default=30, help="Timed, for each number of engineers.")
def main(databases, engineers, seconds, **options):
    for database, variables in each_database(databases):
        with Company(variables(), people=max(engineers), **options) as company:
            company.open()
            add_guards(company)
            rows = asyncio.run(measure(company, sorted(engineers), seconds))
        head = [f"Engineers, {database}", "Calls a second", "Recall, ms (median / p95 / worst)"]
        head += [f"Past {HOOK_WAITS_SECONDS} s", "Failed", f"p95 under {TARGET_MS} ms"]
        click.echo(markdown([head, *rows]) + "\n")


if __name__ == "__main__":
    main()
