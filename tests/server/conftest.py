import pytest

from tests.installation import Installation
from tests.postgres import Postgres, find_programs


@pytest.fixture(scope="module")
def postgres():
    if not find_programs():
        pytest.skip("PostgreSQL is not installed")
    with Postgres() as running:
        yield running


@pytest.fixture
def on_sqlite(tmp_path):
    return Installation(tmp_path / "data")


@pytest.fixture
def on_postgres(tmp_path, postgres):
    return Installation(tmp_path / "data", DATABASE_URL=postgres.new_database())


@pytest.fixture(params=["on_sqlite", "on_postgres"])
def installation(request):
    return request.getfixturevalue(request.param)
