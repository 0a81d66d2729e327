import pytest

from tests.clients.team import Team
from tests.installation import Installation


@pytest.fixture
def team(tmp_path, client):
    installation = Installation(tmp_path / "data")
    with installation.serve("--workers", "1") as server:
        yield Team(client, tmp_path, installation, server)
