import pytest

from tests.doors.drivers import DRIVERS


@pytest.fixture(params=DRIVERS, ids=lambda driver: driver.__name__.lower())
def door(request):
    if getattr(request.param, "needs_live_server", False):
        # Before any data is made, so that it is committed where the server can see it.
        request.getfixturevalue("live_server")
    return lambda person: request.param(person, request)
