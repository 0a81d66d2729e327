import functools

import pytest

from tests.client.commands.running import Stub, run
from tests.factories import make_token


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps the tests away from the real login, copies and working folder."""
    for name in ("HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def cli(live_server, admin, project):
    """With an organization-wide write key."""
    return functools.partial(run, url=live_server.url, key=make_token(admin))


@pytest.fixture
def stub():
    server = Stub()
    yield server
    server.stop()
