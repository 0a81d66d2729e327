import pytest

from memory.core.search.meaning.model import configured
from tests import tiny_model


@pytest.fixture
def folder(tmp_path):
    return tiny_model.build(tmp_path / "tiny")


@pytest.fixture
def turn_on(settings):
    """Loads a model, as a worker's background thread does."""

    def turn_on(name):
        settings.EMBEDDING_MODEL = str(name)
        configured().load()
        return configured()

    return turn_on


@pytest.fixture
def model(turn_on, folder):
    model = turn_on(folder)
    assert model.encoder, model.problem
    return model
