import shutil
import subprocess
import sys
import venv

import pytest

from memory.common.client_package import wheel_url
from tests.clients.team import Team
from tests.installation import Installation


@pytest.fixture(scope="session")
def bootstrapped(tmp_path_factory):
    """A data folder and its key. Copying it is quicker than migrating again."""
    data = tmp_path_factory.mktemp("bootstrapped") / "data"
    return data, Installation(data).bootstrap()


@pytest.fixture(scope="session")
def installed(tmp_path_factory, bootstrapped):
    """The `bin` folder of an empty environment, into which a running server's client was installed."""
    folder = tmp_path_factory.mktemp("installed")
    venv.create(folder / "venv", symlinks=True)
    with Installation(shutil.copytree(bootstrapped[0], folder / "data")).serve("--workers", "1") as server:
        pip = [sys.executable, "-m", "pip", "--python", folder / "venv/bin/python"]
        subprocess.run([*pip, "install", "--quiet", wheel_url(server.url)], check=True)
    return folder / "venv/bin"


@pytest.fixture
def team(tmp_path, client, bootstrapped, installed):
    data, key = bootstrapped
    with Installation(shutil.copytree(data, tmp_path / "data")).serve("--workers", "1") as server:
        yield Team(client, tmp_path, server, key, installed)
