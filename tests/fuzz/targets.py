"""Each target takes a scratch folder, and gives its seed inputs and the function that reads one."""

import contextlib
import json
import os
import zlib
from unittest import mock

from memory.client.codemap.readers import map_checkout
from memory.client.deadline import Deadline
from memory.client.hook.main import respond
from memory.client.rest import Client, Reply
from memory.common import globs, shell
from memory.common.inputs import clean_commands
from memory.common.refusals import Refusal
from memory.common.secrets import redact
from memory.core.recall.serving import compose_recall
from memory.core.search import results
from memory.core.search.words.excerpts import highlights
from memory.core.search.words.terms import parse
from memory.core.transfer.importing import imports
from memory.formats.imports.drafts import Split
from tests.factories import OrganizationFactory, make_person, new_scope
from tests.fuzz import seeds


def _project():
    admin = make_person(OrganizationFactory(), "admin")
    return admin, new_scope(admin)


def importing(_):
    admin, scope = _project()
    splits = list(Split)

    def read(name, data):
        split = splits[zlib.crc32(data) % len(splits)]
        imports.preview_import(admin, scope, imports.ImportRequest([imports.Upload(name, data)], split))

    return seeds.IMPORTS, read


def secrets(_):
    def read(_, data):
        text = data.decode(errors="surrogateescape")
        end = 0
        for secret in redact(text)[1]:
            assert end <= secret.start < secret.end <= len(text)
            end = secret.end

    return seeds.SECRETS, read


def path_patterns(_):
    """The first line is a path, and the others are patterns."""

    def read(_, data):
        path, *lines = data.decode(errors="surrogateescape").split("\n")
        patterns, path = globs.clean_patterns(lines), globs.clean_path(path, "path")
        if found := globs.covering(patterns, path):
            assert not patterns[found[0]].startswith("!")

    return seeds.PATTERNS, read


def shell_lines(folder):
    """The first line is a pattern, and the rest is a shell line."""
    (folder / "a.sql").touch()

    def read(_, data):
        pattern, _, line = data.decode(errors="surrogateescape").partition("\n")
        commands = shell.simple_commands(line)
        assert all(command.words for command in commands)
        assert all(map(os.path.isfile, shell.named_files(line, str(folder))))
        shell.matches(pattern, commands)
        for cleaned in clean_commands([pattern]):
            assert clean_commands([cleaned]) == [cleaned]

    return seeds.SHELL_LINES, read


def searching(_):
    admin, scope = _project()
    for name in ("export.json", "AGENTS.md"):
        imports.run_import(admin, scope, imports.ImportRequest([imports.Upload(name, seeds.IMPORTS[name])]))
    text = b"\n".join(seeds.QUERIES.values()).decode()

    def read(_, data):
        query = data.decode(errors="surrogateescape")
        results.search(admin, scope, query)
        assert "".join(piece for piece, _ in highlights(text, parse(query))) == text

    return seeds.QUERIES, read


def code_map(folder):
    """A seed's first folder is its checkout. One file is damaged, among its whole neighbours."""
    for name, data in seeds.CHECKOUTS.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)

    def read(name, data):
        (folder / name).write_bytes(data)
        try:
            json.dumps(map_checkout(folder / name.partition("/")[0]), ensure_ascii=False).encode()
        finally:
            (folder / name).write_bytes(seeds.CHECKOUTS[name])

    return seeds.CHECKOUTS, read


def hook_events(folder):
    """The server is a stand-in that runs the real checks on what the hook sends."""
    admin, scope = _project()
    variables = {
        "XDG_CACHE_HOME": str(folder),
        "CARRYOVER_API_KEY": "key",
        "CARRYOVER_URL": "http://127.0.0.1",
    }

    def call(_, method, path, body):
        with contextlib.suppress(Refusal):
            compose_recall(admin, scope, prompt=body.get("prompt", ""), paths=body.get("paths", ()), seen={})
            return Reply("", {"text": "A fact.", "seen": []})
        raise AssertionError(f"The server would refuse {body}")

    def check(reply):
        # A run that is owed its briefing gets that and a recall together.
        assert set(json.loads(reply)["hookSpecificOutput"]["additionalContext"].split("\n\n")) == {"A fact."}

    def read(_, data):
        # The stand-in needs this thread's database connection, and a hang can only be stopped here.
        with (
            mock.patch.dict(os.environ, variables),
            mock.patch.object(Client, "call", call),
            mock.patch.object(Deadline, "run", lambda _, work, __: work()),
        ):
            respond("claude-code", ["--project", "shop"], data.replace(b"CHECKOUT", bytes(folder)), check)

    return seeds.HOOK_EVENTS, read


TARGETS = {
    "hook": hook_events,
    "import": importing,
    "patterns": path_patterns,
    "shell": shell_lines,
    "secrets": secrets,
    "search": searching,
    "codemap": code_map,
}
