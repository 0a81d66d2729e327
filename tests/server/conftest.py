import shutil
from pathlib import Path

import pytest

from tests.installation import Installation
from tests.postgres import Postgres, find_programs


def running_postgres():
    if not find_programs():
        pytest.skip("PostgreSQL is not installed")
    with Postgres() as running:
        yield running


# A module that may stop the server gets its own. The others share one.
postgres = pytest.fixture(running_postgres, scope="module", name="postgres")
shared_postgres = pytest.fixture(running_postgres, scope="session", name="shared_postgres")


@pytest.fixture(scope="session")
def migrated_database(tmp_path_factory, shared_postgres):
    url = shared_postgres.new_database()
    Installation(tmp_path_factory.mktemp("migrated"), DATABASE_URL=url).migrate()
    return url.rpartition("/")[2]


class QuickToBootstrap(Installation):
    """Migrating takes seconds. So if `bootstrap` is the first command, it starts from a migrated copy."""

    def __init__(self, folder, copy_migrated, **variables):
        super().__init__(folder, **variables)
        self.copy_migrated = copy_migrated

    def bootstrap(self, *arguments, **options):
        if not Path(self.env["CARRYOVER_DATA_DIR"]).exists():
            self.copy_migrated(self.env)
        return super().bootstrap(*arguments, **options)


@pytest.fixture
def on_sqlite(tmp_path, migrated_folder):
    return QuickToBootstrap(tmp_path / "data", lambda _: shutil.copytree(migrated_folder, tmp_path / "data"))


@pytest.fixture
def on_postgres(tmp_path, shared_postgres, migrated_database):
    def use_a_copy(variables):
        variables["DATABASE_URL"] = shared_postgres.new_database(template=migrated_database)

    return QuickToBootstrap(tmp_path / "data", use_a_copy, DATABASE_URL=shared_postgres.new_database())


@pytest.fixture(params=["on_sqlite", "on_postgres"])
def installation(request):
    return request.getfixturevalue(request.param)
