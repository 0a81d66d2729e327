import pytest


@pytest.fixture(autouse=True)
def _real_transactions(transactional_db):
    """A test's own transaction would hide one that the admin wrapped around the core."""


@pytest.fixture
def client(client, admin):
    client.force_login(admin.user)
    return client
