import pytest

from tests.factories import make_token
from tests.mcp.client import Agent


@pytest.fixture
def writer(admin, project):
    """With an organization-wide write key."""
    return Agent(make_token(admin))
