"""Measures hit@5 through the REST search: python -m tests.bench.recall FOLDER

Each JSON file in FOLDER is {memories: [{key, text}], questions: [{query, relevant}]}; `relevant` lists keys.
"""

import json
import math
import tempfile
from pathlib import Path
from urllib.parse import urlencode

import click

from memory.rules.limits import MOST_SLOTS
from tests.installation import Installation

DEPTH = 5


def hits(server, key, file):
    """For each of the file's questions, whether a relevant memory is among the first results."""

    def call(method, path, body=None):
        status, reply = server.call(method, f"/api/v1/projects{path}", key, body)
        assert status < 300, reply
        return reply

    data = json.loads(file.read_bytes())
    project = call("POST", "", {"name": file.stem})["project"]["id"]
    call("PATCH", f"/{project}", {"maxMemories": MOST_SLOTS})
    for memory in data["memories"]:
        fact = {"category": "project", "title": memory["key"], "content": memory["text"]}
        call("POST", f"/{project}/memories", fact)
    for question in data["questions"]:
        found = call("GET", f"/{project}/search?{urlencode({'q': question['query'], 'limit': DEPTH})}")
        yield any(result["title"] in question["relevant"] for result in found["results"])


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder):
    if not (files := sorted(folder.glob("*.json"))):
        raise click.UsageError(f"{folder} has no JSON file.")
    with tempfile.TemporaryDirectory() as data_dir:
        installation = Installation(data_dir, CARRYOVER_RATE_LIMIT="0")
        key = installation.bootstrap()
        with installation.serve("--workers", "1") as server:
            answers = [hit for file in files for hit in hits(server, key, file)]
    share = sum(answers) / len(answers)
    error = math.sqrt(share * (1 - share) / len(answers))
    print(f"hit@{DEPTH} {share:.3f} ({sum(answers)} of {len(answers)}), standard error {error:.3f}")


if __name__ == "__main__":
    main()
