"""The real `carryover login`, answered in a real browser."""

import re
import signal
import subprocess

import pytest
from playwright.sync_api import expect

from tests.factories import ProjectFactory
from tests.installation import CARRYOVER, Installation


@pytest.fixture
def machine(tmp_path):
    machine = Installation(
        tmp_path, XDG_CONFIG_HOME=str(tmp_path), DISPLAY="", WAYLAND_DISPLAY="", BROWSER=""
    )
    machine.login_file = tmp_path / "carryover" / "login.json"
    return machine


@pytest.fixture
def start_login(machine, live_server, open_page, member):
    """Returns the waiting command, and the page on which its code has been entered."""
    commands = []

    def start_login(project):
        arguments = [CARRYOVER, "login", "--base-url", live_server.url, "--project", project]
        # A suite run in the background ignores Ctrl-C, and the command would inherit that.
        earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
        command = subprocess.Popen(
            arguments, env=machine.env, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )
        signal.signal(signal.SIGINT, earlier)
        commands.append(command)
        address, code = re.fullmatch(r"Open (\S+) .*: (\S+)\n", command.stderr.readline()).groups()
        page = open_page(member, address)
        page.get_by_label("Code").fill(code)
        page.get_by_role("button", name="Continue").click()
        return command, page

    yield start_login
    for command in commands:
        command.kill()
        command.wait()
        command.stderr.close()


def test_two_projects_are_approved_and_both_stay_logged_in(start_login, machine, project):
    ProjectFactory(organization=project.organization, name="Blog", short_id="blog")
    for name in ("shop", "blog"):
        command, page = start_login(name)
        page.get_by_role("button", name="Allow").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("The machine is logged in")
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
