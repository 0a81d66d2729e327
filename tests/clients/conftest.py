import shutil

import pytest

from tests.clients.team import Team
from tests.installation import Installation


@pytest.fixture(scope="session")
def bootstrapped(tmp_path_factory):
    """A data folder and its key. Copying it is quicker than migrating again."""
    data = tmp_path_factory.mktemp("bootstrapped") / "data"
    return data, Installation(data).bootstrap()


@pytest.fixture
def team(tmp_path, client, bootstrapped):
    data, key = bootstrapped
    with Installation(shutil.copytree(data, tmp_path / "data")).serve("--workers", "1") as server:
        yield Team(client, tmp_path, server, key)
