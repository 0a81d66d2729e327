"""The real `carryover login`, `connect` and commands that need approval, answered in a real browser."""

import os
import pty
import re
import signal
import subprocess

import pytest
from playwright.sync_api import expect

from accounts import keys
from accounts.models import ApiKey
from memory.core.memories import notes
from memory.models import Memory
from tests.client.hook.running import commit, git
from tests.factories import ProjectFactory, make_key_actor, make_token
from tests.installation import CARRYOVER, Installation

RULES = "\n".join(f"# Rule {number}\nService {number} has its own queue." for number in range(120))


@pytest.fixture
def machine(tmp_path):
    machine = Installation(
        tmp_path, XDG_CONFIG_HOME=str(tmp_path), DISPLAY="", WAYLAND_DISPLAY="", BROWSER=""
    )
    machine.login_file = tmp_path / "carryover" / "login.json"
    return machine


@pytest.fixture
def checkout(tmp_path):
    git(tmp_path, "init", "shop")
    commit(tmp_path / "shop", {"CLAUDE.md": RULES})
    return tmp_path / "shop"


@pytest.fixture
def start(machine, live_server, open_page, checkout):
    """Runs a command from a terminal. Returns it, waiting, and the page where its code has been entered."""
    commands = []
    keyboard, terminal = pty.openpty()

    def start(person, *arguments, typed=b""):
        os.write(keyboard, typed)
        # A suite run in the background ignores Ctrl-C, and the command would inherit that.
        earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
        command = subprocess.Popen(
            [CARRYOVER, *arguments, "--base-url", live_server.url],
            cwd=checkout,
            env=machine.env,
            stdin=terminal,
            stderr=subprocess.PIPE,
            text=True,
        )
        signal.signal(signal.SIGINT, earlier)
        commands.append(command)
        asking = next(line for line in command.stderr if "enter this code" in line)
        address, code = re.search(r"Open (\S+) .*: (\S+)\n", asking).groups()
        page = open_page(person, address)
        page.get_by_label("Code").fill(code)
        page.get_by_role("button", name="Continue").click()
        return command, page

    yield start
    for command in commands:
        command.kill()
        command.wait()
        command.stderr.close()
    os.close(keyboard)
    os.close(terminal)


@pytest.fixture
def start_login(start, member):
    return lambda project: start(member, "login", "--project", project)


def allow(command, page):
    """What the command says from then on."""
    page.get_by_role("button", name="Allow").click()
    said = command.stderr.read()
    assert command.wait() == 0, said
    return said


def working_access():
    return [key.access for key in keys.working(ApiKey.objects.all())]


def test_two_projects_are_approved_and_both_stay_logged_in(start_login, machine, project):
    ProjectFactory(organization=project.organization, name="Blog", short_id="blog")
    for name in ("shop", "blog"):
        command, page = start_login(name)
        page.get_by_role("button", name="Allow").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("The login is approved")
        assert f"The key covers {name}." in command.stderr.read()
        assert command.wait() == 0
    assert machine.run("briefing").stdout.startswith("# Briefing: Blog")
    assert machine.run("briefing", "--project", "shop").stdout.startswith("# Briefing: Shop")


@pytest.mark.parametrize(("how", "said"), [("deny", "was denied"), ("interrupt", "Aborted")])
def test_a_login_that_is_stopped_saves_nothing(start_login, machine, project, how, said):
    command, page = start_login("shop")
    if how == "deny":
        page.get_by_role("button", name="Deny").click()
    else:
        command.send_signal(signal.SIGINT)
    assert said in command.stderr.read()
    assert command.wait() == 1
    assert not machine.login_file.exists()


def test_one_approval_connects_imports_and_raises_the_limit(start, machine, admin, member, project, checkout):
    assert "Raised the limit to 200" in allow(*start(admin, "connect"))
    assert (Memory.objects.count(), working_access()) == (120, ["agent"])
    assert (checkout / ".claude/settings.json").exists()

    machine.login_file.unlink()
    assert "already has memories from these files" in allow(*start(member, "connect"))
    assert (Memory.objects.count(), working_access()) == (120, ["agent", "agent"])


def test_a_member_is_connected_and_told_which_limit_to_ask_for(start, member, admin, project, checkout):
    assert "Ask an admin to raise its limit to 200" in allow(*start(member, "connect"))
    assert (Memory.objects.count(), working_access()) == (0, ["agent"])
    assert (checkout / ".claude/settings.json").exists()

    assert "as 120 memories" in allow(*start(admin, "connect", typed=b"y\n"))
    assert working_access() == ["agent"]


def test_the_import_can_be_left_out_in_the_browser(start, admin, project):
    command, page = start(admin, "connect")
    page.get_by_label("Also import").uncheck()
    assert "run `carryover import --checkout`" in allow(command, page)
    assert not Memory.objects.exists()


def test_each_command_that_needs_more_is_approved_alone(start, machine, live_server, admin, project):
    machine.run("login", "--base-url", live_server.url, input=make_token(admin, "agent", project))
    saved = machine.login_file.read_bytes()
    command, page = start(admin, "import", "--checkout", "--raise-limit")
    expect(page.locator("main")).to_contain_text("carryover import --checkout --raise-limit")
    assert "Added 120 memories" in allow(command, page)
    assert (working_access(), machine.login_file.read_bytes()) == (["agent"], saved)

    command, page = start(admin, "memories", "delete", str(Memory.objects.first().pk))
    page.get_by_role("button", name="Deny").click()
    assert "was denied" in command.stderr.read()
    assert Memory.objects.filter(status="active").count() == 120


def test_an_approved_export_holds_teammates_notes(
    start, machine, live_server, admin, member, scope, checkout
):
    notes.remember(make_key_actor(admin, "agent"), scope, content="The cache is warmed at night")
    machine.run("login", "--base-url", live_server.url, input=make_token(member, "agent", scope.project))
    allow(*start(member, "export", "--output", "shop.json"))
    assert "warmed at night" in (checkout / "shop.json").read_text()
