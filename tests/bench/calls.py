"""A project that is filled with real text, and the calls that `every_call` times on it."""

import contextlib
import os
import shlex
import tempfile
import threading
from functools import partial, partialmethod
from pathlib import Path
from unittest import mock
from urllib.parse import urlencode
from wsgiref.simple_server import WSGIRequestHandler, make_server

from click.testing import CliRunner
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.test import override_settings

from memory.client.main import main as carryover
from memory.client.rest import Client
from memory.common.limits import MOST_SLOTS
from memory.core import settings
from memory.core.access import project_scope
from memory.core.snapshot import cache
from memory.database import background_writes
from memory.models import Event, Memory
from tests.access import callers, world
from tests.access.rules import RULES
from tests.access.test_walk import Walk
from tests.bench import real_text
from tests.bench.in_process import cpu_ms
from tests.factories import OrganizationFactory, ProjectFactory, make_person

TAB = "/o/acme/p/shop/"
# These run in the checkout, twice each. `{n}` differs between the two runs.
COMMANDS = """
briefing
briefing --task "Add a test for the new migration"
check
connect claude-code --remove
export --output ../export{n}.json
export --checkout
findings list
findings report "It broke {n}" "The page is empty"
flag {memory} "Wrong {n}"
knowledge list
knowledge append notes/bench.md --content "Line {n}"
map . --dry-run
memories list
memories create --category infra --title "Port {n}" --content "Staging listens on port {n}"
projects list
remember "Run migration {n} before the tests"
review
search "How do I run the tests?"
sync ../synced.md
""".strip().splitlines()
# The first two wait for a person or end the login. The bridge only passes on the tools, which are timed.
NOT_TIMED = {"login", "logout", "mcp"}


class Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


class Project(contextlib.ExitStack):
    """Commands reach a server in this process, so their time is the client's and the server's together."""

    def __init__(self, uploads):
        super().__init__()
        self.callback(call_command, "flush", interactive=False)
        self.callback(background_writes.flush)
        self.enter_context(override_settings(MAIL_SERVER=True, ALLOWED_HOSTS=["testserver", "127.0.0.1"]))
        organization = OrganizationFactory(name="Acme", short_id="acme")
        project = ProjectFactory(organization=organization, name="Shop", short_id="shop")
        admin, reviewer, member = (make_person(organization, role) for role in reversed(callers.ROLES))
        self.walk = Walk(
            admin, reviewer, member, project, lambda: make_person(OrganizationFactory(), "admin")
        )
        settings.configure(admin, project_scope(admin, "shop"), max_memories=MOST_SLOTS)
        self.person, self.key = (self.walk.callers[name] for name in ("admin", "organization write key"))
        self.uploads = uploads
        self._serve_a_checkout()

    def _serve_a_checkout(self):
        server = self.enter_context(make_server("127.0.0.1", 0, WSGIHandler(), handler_class=Quiet))
        threading.Thread(target=server.serve_forever).start()
        self.callback(server.shutdown)
        home = Path(self.enter_context(tempfile.TemporaryDirectory()))
        variables = dict.fromkeys(
            ["HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "CLAUDE_CONFIG_DIR"], str(home)
        )
        variables |= {
            "CARRYOVER_URL": f"http://127.0.0.1:{server.server_port}",
            "CARRYOVER_API_KEY": self.key.token,
            "CARRYOVER_PROJECT": "shop",
        }
        self.enter_context(mock.patch.dict(os.environ, variables))
        # On a busy machine, a large import takes longer than the client usually waits.
        patient = partialmethod(Client.__init__, timeout=3_600)
        self.enter_context(mock.patch.object(Client, "__init__", patient))
        app = ("app.py", b"import flask\napp = flask.Flask('shop')\n")
        real_text.commit([*self.uploads, app], home / "shop")
        self.enter_context(contextlib.chdir(home / "shop"))

    def size(self):
        return Memory.objects.filter(origin__checkout=True).count()

    def time_all(self, is_wanted):
        """Yields each call's name, and its milliseconds of CPU when cold and when warm."""
        yield from self._imports()
        for rule in RULES:
            name = f"{rule.method} {rule.target}"
            if sum((other.method, other.target) == (rule.method, rule.target) for other in RULES) > 1:
                name += f" {urlencode(rule.body)} {rule.place}"
            caller = self.key if rule.door in ("rest", "tool") else self.person
            if callers.expected(rule, caller) == callers.ALLOWED and is_wanted(name):
                yield name, *self._cold_and_warm(partial(self._request, rule, caller))
        for line in COMMANDS:
            if is_wanted(name := f"carryover {line}"):
                yield name, *self._cold_and_warm(partial(self._command, line))
        yield from self._clearing()

    def _cold_and_warm(self, timed):
        cache.forget_all()
        cold = timed(1)
        if not cache.bytes_held() and self.used_an_index:
            # Taking a write back has dropped the indexes.
            self._load_indexes()
        return cold, timed(2)

    def _load_indexes(self):
        self._page("GET", TAB)
        self._page("POST", f"{TAB}look-alikes/", {"title": "Tests", "content": "Run the tests"})
        self._command("search tests")

    def _request(self, rule, caller, _):
        with world.undone_afterwards():
            ms, reply = cpu_ms(self.walk.request, rule, caller)
            self.used_an_index = bool(cache.bytes_held())
        assert reply.status_code < 400, (str(rule), reply.status_code)
        return round(ms)

    def _command(self, line, number=0):
        arguments = shlex.split(line.format(n=number, **self.walk.ids["project"]))
        ms, result = cpu_ms(CliRunner().invoke, carryover, arguments)
        # `check` exits with 1 when it finds something.
        assert result.exit_code == 0 or (line == "check" and "Error" not in result.output), (
            line,
            result.output,
        )
        self.used_an_index = False
        return round(ms)

    def _page(self, method, path, form=None):
        self.walk.client.cookies.clear()
        self.walk.client.cookies[callers.settings.SESSION_COOKIE_NAME] = self.person.session
        ms, reply = cpu_ms(getattr(self.walk.client, method.lower()), path, form)
        assert reply.status_code < 400, (path, reply.status_code)
        return round(ms)

    def _imports(self):
        yield "carryover import --checkout", None, self._command("import --checkout")
        yield "carryover import --checkout, unchanged", None, self._command("import --checkout")
        name, data = self.uploads[0]
        Path(name).write_bytes(data + b"\nAsk before you delete a branch.\n")
        yield "carryover import --checkout, one file changed", None, self._command("import --checkout")

    def _clearing(self):
        self._load_indexes()
        yield "Clear all", None, self._page("POST", f"{TAB}memories/clear/")
        batch = Event.objects.latest("pk").batch
        yield "The next page after Clear all", None, self._page("GET", TAB)
        yield "Undo of Clear all", None, self._page("POST", f"{TAB}undo/{batch}/")
        yield "The next page after that Undo", None, self._page("GET", TAB)
