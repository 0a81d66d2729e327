import pytest
from django.test import Client


@pytest.fixture
def client_of():
    def logged_in(actor):
        client = Client()
        client.force_login(actor.user)
        return client

    return logged_in
