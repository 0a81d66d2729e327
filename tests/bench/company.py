"""What the rush and the working day share: an organization with several full projects, on either database."""

import contextlib
import json
import os
import resource
import tempfile
from pathlib import Path

import click

from memory.common.limits import MOST_SLOTS
from tests.bench import load, real_text
from tests.bench.carryover import Connection, as_memory
from tests.bench.recall_speed import MEMORIES_A_FOLDER, folders
from tests.bench.workload import WORDS, Generated, take
from tests.installation import Installation
from tests.postgres import Postgres, find_programs

DATABASES = ("sqlite", "postgresql")
# No route makes keys, and a `carryover bootstrap` for each would take minutes.
_MAKE_KEYS = """
from accounts import keys, projects
from accounts.actor import Door, for_person
from accounts.models import User
actor = for_person(User.objects.get(), "acme", Door.SERVER)
made = [projects.create_project(actor, name=f"Team {{n}}") for n in range({projects})]
for n in range({people}):
    project = made[n % len(made)]
    _, key = keys.create_key(actor, name=f"Engineer {{n}}", project=project, access="write")
    print("key", project.short_id, key)
"""


def server_options(command):
    for option in (
        click.option("--database", "databases", type=click.Choice(DATABASES), multiple=True, help="Or both."),
        click.option("--projects", type=click.IntRange(1), default=4),
        click.option("--memories", type=click.IntRange(100, 9_000), default=1_000, help="In each project."),
        click.option("--workers", type=click.IntRange(1), help="The server's own default, unless given."),
        click.option(
            "--tasks",
            type=click.Path(exists=True, file_okay=False, path_type=Path),
            help="A folder as for `delivery`, whose instruction files and tasks replace generated text.",
        ),
    ):
        command = option(command)
    return command


def each_database(names):
    """Each name, with a function that gives the variables for an empty database."""
    # Servers inherit this, and the usual 1,024 is too few for either side.
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    for name in names or DATABASES:
        if name == "sqlite":
            yield name, dict
        elif not find_programs():
            click.echo("PostgreSQL is not installed, so it is left out.")
        else:
            with Postgres() as postgres:
                yield name, lambda: {"DATABASE_URL": postgres.new_database()}


class Company(contextlib.ExitStack):
    """`people` are pairs of a project's path and a key. `checkout` has the code to serve, if not this one."""

    def __init__(self, variables, *, projects, memories, people, workers, tasks=None, checkout=None):
        super().__init__()
        code = {"PYTHONPATH": os.path.abspath(checkout)} if checkout else {}
        folder = self.enter_context(tempfile.TemporaryDirectory())
        self.installation = Installation(folder, CARRYOVER_RATE_LIMIT="0", **variables, **code)
        self.arguments = ["--workers", str(workers)] if workers else []
        self.admin = self.installation.bootstrap()
        script = _MAKE_KEYS.format(projects=projects, people=people)
        made = self.installation.run("manage", "shell", "-c", script)
        assert made.returncode == 0, made.stderr
        lines = (line.split() for line in made.stdout.splitlines() if line.startswith("key "))
        self.people = [(f"/api/v1/projects/{project}", key) for _, project, key in lines]
        self.projects = list(dict.fromkeys(project for project, _ in self.people))
        self.workload = Generated()
        self.facts = self.workload.facts()
        self.tasks, self.memories = tasks, memories
        if tasks:
            self.prompts, self.files = _real_work(tasks)
        else:
            self.prompts = take(self.workload.queries(), 2_000)
            self.files = [f"{folder}/{word}.py" for folder in folders(self.memories) for word in WORDS]
        self.serving = self.enter_context(contextlib.ExitStack())

    def restart(self):
        self.serving.close()
        self.server = self.serving.enter_context(self.installation.serve(*self.arguments))

    def open(self):
        """Starts the server and fills the projects."""
        self.restart()
        with contextlib.closing(Connection(self.server.port, self.admin)) as connection:
            for project in "/api/v1/projects/shop", *self.projects:
                connection.fetch("PATCH", project, json.dumps({"maxMemories": MOST_SLOTS}))
            for project in self.projects:
                body = self._real_files() if self.tasks else self._generated_file()
                reply = connection.fetch("POST", f"{project}/import", body, {"Content-Type": load.MULTIPART})
                assert json.loads(reply)["created"] >= 0.8 * self.memories, reply[:500]

    def _generated_file(self):
        """A fifth of the memories have paths."""
        paths = [[f"{folder}/**"] for folder in folders(self.memories)] * MEMORIES_A_FOLDER
        paths += [[]] * (self.memories - len(paths))
        rows = [as_memory(*next(self.facts)) | {"paths": each} for each in paths]
        return load.as_file("facts.json", json.dumps(rows))

    def _real_files(self):
        uploads = real_text.checkout(real_text.read_folder(self.tasks), self.memories)
        texts = {name: data.decode() for name, data in uploads}
        return load.as_files(texts, names="\n".join(texts))


def _real_work(folder):
    """The prompts of the folder's tasks, and the files that they changed, as paths in the first copy."""
    prompts, files = [], []
    for labels in sorted(folder.glob("*/tasks.json")):
        for task in json.loads(labels.read_bytes())["tasks"]:
            prompts.append(task["prompt"])
            files += [f"copy0/{labels.parent.name}/files/{path}" for path in task["paths"]]
    return prompts, files
