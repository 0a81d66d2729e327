import gc
import os
import shutil

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from memory.core.access import organization_scope, project_scope
from memory.database import background_writes
from tests.factories import OrganizationFactory, ProjectFactory, make_key_actor, make_person
from tests.installation import Installation

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")
# Hypothesis also draws constants from every module imported so far. That would make a seeded test depend on
# which tests ran before it in the same process, so it is given none.
providers._get_local_constants = lambda: providers._local_constants


@pytest.fixture(autouse=True)
def _nothing_left_waiting(request, monkeypatch):
    """A request waits for its background writes, so that a test can read them, unless it asks otherwise."""
    if not request.node.get_closest_marker("gathers_writes"):
        write = background_writes.write
        monkeypatch.setattr(background_writes, "write", lambda *given, wait=True: write(*given))
    yield
    # The thread's connection would keep PostgreSQL from dropping the test database.
    background_writes.flush()


@pytest.fixture
def organization(db):
    return OrganizationFactory(name="Acme", short_id="acme")


@pytest.fixture
def project(organization):
    return ProjectFactory(organization=organization, name="Shop", short_id="shop")


@pytest.fixture
def admin(organization):
    return make_person(organization, "admin")


@pytest.fixture
def reviewer(organization):
    return make_person(organization, "reviewer")


@pytest.fixture
def member(organization):
    return make_person(organization, "member")


@pytest.fixture
def outsider(db):
    """An admin, but of another organization."""
    return make_person(OrganizationFactory(), "admin")


@pytest.fixture
def scope(admin, project):
    return project_scope(admin, "shop")


@pytest.fixture
def org_scope(admin):
    return organization_scope(admin)


@pytest.fixture
def agent(admin, project):
    return make_key_actor(admin, "agent", project, name="Night run")


@pytest.fixture(scope="session")
def migrated_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("migrated") / "data"
    Installation(folder).migrate()
    return folder


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory, migrated_folder):
    """A data folder for one module's server. Copying a migrated folder saves seconds over migrating."""
    return shutil.copytree(migrated_folder, tmp_path_factory.mktemp("server") / "data")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every program, so a skip there would only hide tests."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skip fails in CI. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("django_db") or "django_db_setup" in item.fixturenames:
            item.add_marker("database")
    # The random sequences take minutes. They start first, so that the other cores have work meanwhile.
    items.sort(key=lambda item: item.path.name != "test_sequences.py")


def pytest_collection_finish():
    """Collects garbage as the server does: seldom, and never among the modules that are already loaded."""
    gc.freeze()
    gc.set_threshold(20_000)
