import functools
import os

import pytest

from tests.client.commands.conftest import home, stub  # noqa: F401
from tests.client.hook.running import Session, git
from tests.factories import make_token


@pytest.fixture(autouse=True)
def _no_settings(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("CARRYOVER_", "CLAUDE_", "COPILOT_", "CURSOR_", "GEMINI_")):
            monkeypatch.delenv(name)


@pytest.fixture
def checkout(tmp_path):
    git(tmp_path, "init", "shop")
    return tmp_path / "shop"


@pytest.fixture
def new_session(checkout):
    return functools.partial(Session, checkout)


@pytest.fixture
def session(new_session, live_server, admin, project, monkeypatch):
    monkeypatch.setenv("CARRYOVER_API_KEY", make_token(admin, "read"))
    # A busy machine is no outage.
    monkeypatch.setattr("memory.client.hook.delivery.MID_RUN_SECONDS", 30)
    monkeypatch.setattr("memory.client.hook.delivery.START_SECONDS", 30)
    return new_session(live_server.url)


@pytest.fixture
def stubbed(new_session, stub, monkeypatch):  # noqa: F811
    monkeypatch.setenv("CARRYOVER_API_KEY", "key")
    return new_session(stub.url)
