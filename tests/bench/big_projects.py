"""Large projects used in turn, and prompts straight after a restart: python -m tests.bench.big_projects"""

import contextlib
import json
import time
import uuid

import click

from tests.bench import load
from tests.bench.carryover import Connection
from tests.bench.company import Company, each_database, server_options
from tests.bench.prose import Prose
from tests.bench.report import markdown
from tests.bench.working_day import HOOK_WAITS_SECONDS

PROMPTS = 30
SECONDS_AFTER_IMPORT = 15
DOCUMENTS, DOCUMENT_BYTES = 10, 2_000_000


def recall(company, person, prompt):
    """The seconds that it took on a new connection, and the text."""
    project, key = person
    body = json.dumps({"run": uuid.uuid4().hex, "prompt": prompt, "seen": []})
    start = time.monotonic()
    with contextlib.closing(Connection(company.server.port, key)) as connection:
        reply = connection.fetch("POST", f"{project}/recall", body)
    return time.monotonic() - start, json.loads(reply)["text"]


def row(name, company, seconds, note=""):
    median, p95, worst = (load.percentile(sorted(seconds), share) * 1000 for share in (0.5, 0.95, 1))
    evictions = company.server.output.count("Evicted an index")
    return [name, f"{median:,.0f} / {p95:,.0f} / {worst:,.0f}", str(evictions), note]


def in_turn(company):
    """Every call is timed, including each worker's first in each project since that was imported."""
    time.sleep(SECONDS_AFTER_IMPORT)
    turns = [(person, prompt) for prompt in company.prompts[:PROMPTS] for person in company.people]
    seconds = [recall(company, *turn)[0] for turn in turns]
    return row(f"{len(company.people)} projects in turn", company, seconds)


def after_restart(name, company):
    """Compares what the project that was used last gives, before the restart and straight after it."""
    person, prompts = company.people[0], company.prompts[:PROMPTS]
    warm = [recall(company, person, prompt)[1] for prompt in prompts]
    start = time.monotonic()
    company.restart()
    down = time.monotonic() - start
    seconds, cold = zip(*(recall(company, person, prompt) for prompt in prompts), strict=True)
    results = zip(seconds, warm, cold, strict=True)
    arrived = sum(took <= HOOK_WAITS_SECONDS and before == after for took, before, after in results)
    return row(name, company, seconds, f"up after {down:.1f} s; {arrived} of {len(prompts)} as when warm")


def add_documents(company):
    prose = Prose(100_000)
    with contextlib.closing(Connection(company.server.port, company.admin)) as connection:
        for number in range(DOCUMENTS):
            file = load.as_file(f"guide{number}.md", prose.document(DOCUMENT_BYTES))
            connection.fetch(
                "POST", f"{company.projects[0]}/documents", file, {"Content-Type": load.MULTIPART}
            )


@click.command(help=__doc__, context_settings={"default_map": {"projects": 10, "memories": 5_000}})
@server_options
def main(databases, **options):
    for database, variables in each_database(databases):
        with Company(variables(), people=options["projects"], **options) as company:
            company.open()
            rows = [in_turn(company), after_restart("After a restart", company)]
            add_documents(company)
            rows.append(after_restart("After a restart, with 20 MB of documents", company))
        head = [database, "Recall, ms (median / p95 / worst)", "Evictions", "Also"]
        click.echo(markdown([head, *rows]) + "\n")


if __name__ == "__main__":
    main()
