import sys

import pytest

from memory.core.search.meaning import backlog
from tests.core.search.helpers import work_off
from tests.factories import add_many

SETTINGS, STATUS = "/o/acme/p/shop/settings/", "/o/acme/p/shop/semantic-status/"


@pytest.fixture
def client(client, member, scope):
    client.force_login(member.user)
    return client


@pytest.mark.parametrize("path", [SETTINGS, "/o/acme/settings/memory/"])
def test_off_says_how_to_turn_it_on(client, path):
    page = client.get(path).text
    assert "CARRYOVER_EMBEDDING_MODEL" in page
    assert "semantic-status/" not in page


def test_the_status_is_polled_until_the_backlog_is_done(client, admin, scope, folder, settings, turn_on):
    def status():
        text = client.get(STATUS).text
        return text, STATUS in text

    add_many(admin, scope, 40)
    settings.EMBEDDING_MODEL = str(folder)
    assert "Loading" in client.get(SETTINGS).text
    assert status()[1]
    model = turn_on(folder)
    backlog.work(model.encoder)
    text, polled = status()
    assert ("32 of 40" in text, polled) == (True, True)
    work_off(model)
    text, polled = status()
    assert ("Up to date: 40 texts" in text, polled) == (True, False)


def test_a_model_that_will_not_load_shows_its_cause_as_text(client, turn_on, tmp_path):
    turn_on(tmp_path / "<b>")
    assert f"There is no folder {tmp_path}/&lt;b&gt;." in client.get(SETTINGS).text


def test_a_missing_extra_is_named(client, turn_on, folder, monkeypatch):
    monkeypatch.delitem(sys.modules, "memory.core.search.meaning.encoder", raising=False)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    turn_on(folder)
    assert "onnxruntime is not installed. Install Carryover with its" in client.get(SETTINGS).text


def test_an_outsider_gets_no_status(client, outsider):
    client.force_login(outsider.user)
    assert client.get(STATUS).status_code == 404
