"""64 clients at once on the real server: python -m tests.bench.rush"""

import asyncio
import contextlib
import itertools
import json
import random
import time
import uuid
from collections import Counter
from urllib.parse import urlencode

import click

from tests.bench.carryover import API, LISTED, Connection, as_memory, session_headers
from tests.bench.company import Company, each_database, server_options
from tests.bench.load import MULTIPART, Caller, Tally, as_file, percentile, request
from tests.bench.report import markdown
from tests.bench.workload import take

PARTS = ("reads", "save", "busy", "restart", "slow")
CLIENTS, WRITERS, SLOW_CONNECTIONS = 64, 8, 500
IMPORTED_ROWS, DOCUMENT_FACTS = 1_000, 2_000
LATE_SECONDS = 3
ROUNDS = 3
SAVES = 10
# Every release has these, so that checkouts can be compared.
READS = ("briefing", "briefing, task", "search", "list")
ALL_READS = (*READS, "recall", "MCP briefing", "MCP search")
BRIEFINGS = ("briefing", "briefing, task", "MCP briefing")


def read(kind, project, key, prompt, file):
    run = uuid.uuid4().hex

    def get(path, **query):
        return request(key, "GET", f"{project}/{path}?{urlencode(query)}")

    def tool(name, **arguments):
        call = {"name": name, "arguments": arguments}
        return request(
            key, "POST", "/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        )

    match kind:
        case "briefing":
            return get("briefing", run=run)
        case "briefing, task":
            return get("briefing", run=run, task=prompt)
        case "search":
            return get("search", q=prompt)
        case "list":
            return get("memories", limit=LISTED)
        case "recall":
            asked = {"run": run, "prompt": prompt, "paths": [file], "seen": []}
            return request(key, "POST", f"{project}/recall", asked)
        case "MCP briefing":
            return tool("get_briefing", run=run)
        case "MCP search":
            return tool("search_memory", query=prompt)


async def reader(company, tally, number, kinds, until):
    """Reads at least once."""
    chance = random.Random(number)
    with contextlib.closing(Caller(company.server.port, tally)) as caller:
        # People take the projects in turn, so this gives each project every kind.
        for turn in itertools.count(number // len(company.projects)):
            kind, prompt = kinds[turn % len(kinds)], chance.choice(company.prompts)
            await caller.call(kind, read(kind, *company.people[number], prompt, chance.choice(company.files)))
            if time.monotonic() >= until:
                return


async def writer(company, tally, number, until):
    project, key = company.people[number]
    with contextlib.closing(Caller(company.server.port, tally)) as caller:
        while time.monotonic() < until:
            fact = as_memory(*next(company.facts))
            await caller.call("add", request(key, "POST", f"{project}/memories", fact))


async def importer(company, tally, until):
    """Into a project that nobody reads. Each is undone, so that the project never fills."""
    with contextlib.closing(Caller(company.server.port, tally)) as caller:
        while time.monotonic() < until:
            rows = json.dumps([as_memory(*fact) for fact in take(company.facts, IMPORTED_ROWS)])
            sent = request(company.admin, "POST", f"{API}/import", as_file("facts.json", rows), MULTIPART)
            if reply := await caller.call("import", sent):
                path = f"{API}/imports/{json.loads(reply)['importId']}"
                await caller.call("undo", request(company.admin, "DELETE", path))


async def uploader(company, tally, until):
    text = "\n\n".join(f"## {title}\n\n{fact}" for title, fact in take(company.facts, DOCUMENT_FACTS))
    with contextlib.closing(Caller(company.server.port, tally)) as caller:
        for number, project in enumerate(itertools.cycle(company.projects)):
            if time.monotonic() >= until:
                return
            file = as_file("handbook.md", f"# Edition {number}\n\n{text}")
            await caller.call(
                "upload", request(company.admin, "POST", f"{project}/documents", file, MULTIPART)
            )


async def slow_connection(port, number, dropped):
    """Half a header, or a body at a byte a second, with no key. It comes back when it is dropped."""
    start = b"POST /login/ HTTP/1.1\r\nHost: 127.0.0.1\r\n"
    trickles = number % 2
    if trickles:
        start += b"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 100000\r\n\r\n"
    while True:
        with contextlib.suppress(OSError):
            replies, sending = await asyncio.open_connection("127.0.0.1", port)
            with contextlib.closing(sending):
                sending.write(start)
                while not replies.at_eof():
                    with contextlib.suppress(TimeoutError):
                        await asyncio.wait_for(replies.read(), 1)
                    if trickles:
                        sending.write(b"a")
        dropped["connections"] += 1
        await asyncio.sleep(1)


async def reading(company, tally, seconds, kinds=READS):
    """Returns the seconds that it took."""
    start = time.monotonic()
    await asyncio.gather(*(reader(company, tally, n, kinds, start + seconds) for n in range(CLIENTS)))
    return time.monotonic() - start


def row(name, tally, seconds, note=""):
    briefings = tally.of(*BRIEFINGS)
    late = sum(each > LATE_SECONDS for each in briefings)
    return [
        name,
        f"{tally.answered / seconds:,.0f}",
        f"{late:,} of {len(briefings):,} ({late / len(briefings):.1%})",
        f"{percentile(briefings, 0.5):.2f} / {briefings[-1]:.2f}",
        tally.failed,
        note,
    ]


async def reads_alone(companies, seconds):
    """The checkouts take turns, so that a busy moment slows both."""
    tallies, took = {name: Tally() for name in companies}, Counter()
    for _ in range(ROUNDS):
        for name, company in companies.items():
            took[name] += await reading(company, tallies[name], seconds / ROUNDS)
    ours, *others = (tallies[name].answered / took[name] for name in companies)
    notes = [f"{ours / others[0]:.2f} times the other checkout" if others else "", ""]
    return [row(name, tallies[name], took[name], note) for name, note in zip(companies, notes, strict=False)]


async def busy(company, seconds):
    # Of a server that has been running: each worker has indexed each project for every kind of call.
    warming = time.monotonic() + 4
    writers = (writer(company, Tally(), number, warming) for number in range(WRITERS))
    await asyncio.gather(reading(company, Tally(), 4, ALL_READS), *writers)
    await reading(company, Tally(), 2, ALL_READS)
    reads, writes, until = Tally(), Tally(), time.monotonic() + seconds
    took, *_ = await asyncio.gather(
        reading(company, reads, seconds, ALL_READS),
        importer(company, writes, until),
        uploader(company, writes, until),
        *(writer(company, writes, number, until) for number in range(WRITERS)),
    )
    done = ", ".join(f"{len(times):,} {kind}" for kind, times in writes.seconds.items())
    note = f"worst recall {percentile(reads.of('recall'), 1):.2f} s; {done}; failed: {writes.failed}"
    return row("Reads beside writes", reads, took, note)


def save_in_dashboard(company, headers, pause):
    """The seconds that each of a person's saves takes, sorted."""
    page, times = company.projects[0].replace("/api/v1/projects/", "/o/acme/p/"), []
    headers = headers | {"Content-Type": "application/x-www-form-urlencoded", "HX-Request": "true"}
    for fact in take(company.facts, SAVES):
        time.sleep(pause)
        with contextlib.closing(Connection(company.server.port, "")) as connection:
            start = time.monotonic()
            form = urlencode(as_memory(*fact) | {"importance": "medium"})
            reply = connection.fetch("POST", f"{page}/memories/", form, headers)
            times.append(time.monotonic() - start)
            assert b"Added" in reply, reply
    return sorted(times)


async def beside_saves(company, seconds):
    headers, tally = session_headers(company.server.url), Tally()
    # Each worker indexes the project for writing before the readers start.
    save_in_dashboard(company, headers, 0)
    saving = asyncio.to_thread(save_in_dashboard, company, headers, seconds / SAVES / 2)
    took, saves = await asyncio.gather(reading(company, tally, seconds), saving)
    note = f"a save takes {percentile(saves, 0.5):.2f} s, and at worst {saves[-1]:.2f}"
    return row("Beside saves in the dashboard", tally, took, note)


async def after_restart(company):
    company.restart()
    tally = Tally()
    return row("Just after a restart", tally, await reading(company, tally, 0, BRIEFINGS))


async def beside_slow_connections(company, seconds):
    tally, dropped, port = Tally(), Counter(), company.server.port
    slow = [asyncio.create_task(slow_connection(port, n, dropped)) for n in range(SLOW_CONNECTIONS)]
    await asyncio.sleep(1)
    took = await reading(company, tally, seconds)
    for task in slow:
        task.cancel()
    await asyncio.wait(slow)
    return row(f"Beside {SLOW_CONNECTIONS} slow connections", tally, took, f"{dropped.total():,} dropped")


async def measure(companies, parts, seconds):
    for each in companies.values():
        await reading(each, Tally(), min(seconds, 2))
    company = companies["Reads alone"]
    rows = await reads_alone(companies, seconds) if "reads" in parts else []
    if "slow" in parts:
        rows.append(await beside_slow_connections(company, seconds))
    if "restart" in parts:
        rows.append(await after_restart(company))
    # These two are last, since they change what is stored.
    if "save" in parts:
        rows.append(await beside_saves(company, seconds))
    if "busy" in parts:
        rows.append(await busy(company, seconds))
    return rows


@click.command(help=__doc__, context_settings={"show_default": True})
@server_options
@click.option("--part", "parts", type=click.Choice(PARTS), multiple=True, default=PARTS)
@click.option("--seconds", type=click.FloatRange(0.1), default=15, help="Of each part.")
@click.option("--against", type=click.Path(exists=True, file_okay=False), help="A checkout to compare with.")
def main(databases, parts, seconds, against, **options):
    checkouts = {"Reads alone": None} | ({"The other checkout": against} if against else {})
    for database, variables in each_database(databases):
        with contextlib.ExitStack() as running:
            companies = {}
            for name, checkout in checkouts.items():
                company = Company(variables(), people=CLIENTS, checkout=checkout, **options)
                companies[name] = running.enter_context(company)
                company.open()
            rows = asyncio.run(measure(companies, parts, seconds))
        head = [database, "Reads a second", f"Briefings past {LATE_SECONDS} s", "Median / worst, s", "Failed"]
        click.echo(markdown([[*head, "Also"], *rows]) + "\n")


if __name__ == "__main__":
    main()
