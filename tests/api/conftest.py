import pytest

from tests.api.client import Api
from tests.factories import make_token


@pytest.fixture
def api(admin, project):
    """With an organization-wide write key."""
    return Api(make_token(admin))


@pytest.fixture(params=["/projects/shop", "/organization"])
def place(request):
    return request.param
