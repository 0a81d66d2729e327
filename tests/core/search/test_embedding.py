import shutil
import subprocess
import sys

import numpy as np
import pytest
from huggingface_hub import constants
from hypothesis import given
from hypothesis import strategies as st

from memory.core.search.meaning.encoder import MOST_TOKENS, Encoder
from memory.core.search.meaning.vectors import VectorTable
from tests import tiny_model

VECTORS = st.lists(st.floats(-1, 1, width=16), min_size=3, max_size=3)


@given(st.integers(0, 40), st.lists(st.tuples(st.integers(0, 40).map(str), st.none() | VECTORS)))
def test_a_table_holds_what_a_dictionary_would(filled, steps):
    table, expected = VectorTable(3), {}
    for key, vector in [(str(number), [number / 64, 1, 0]) for number in range(filled)] + steps:
        if vector is None:
            table.remove(key)
            expected.pop(key, None)
        else:
            table.put(key, np.array(vector, "<f2").tobytes())
            expected[key] = vector
    assert dict(zip(table.keys, table.matrix.tolist(), strict=True)) == expected
    assert table.rows == {key: row for row, key in enumerate(table.keys)}
    assert table.total.tolist() == [sum(vector[axis] for vector in expected.values()) for axis in range(3)]


def test_a_model_is_known_by_its_files_and_not_its_name(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    assert Encoder(str(copy)).id == Encoder(str(folder)).id
    tokenizer = copy / "tokenizer.json"
    tokenizer.write_text(tokenizer.read_text().replace("redis", "valkey"))
    assert Encoder(str(copy)).id != Encoder(str(folder)).id


def test_only_the_first_tokens_are_read(model):
    assert model.encoder.of_query("x " * (MOST_TOKENS - 1) + "login").any()
    assert not model.encoder.of_query("x " * MOST_TOKENS + "login").any()


def test_a_downloaded_model_loads_without_asking_the_hub(tmp_path, monkeypatch):
    repository, commit = tmp_path / "models--acme--tiny", "a" * 40
    folder = tiny_model.build(repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert Encoder("acme/tiny").id == Encoder(str(folder)).id


def test_the_libraries_are_told_to_send_no_telemetry():
    code = "import os, memory.core.search.meaning; print(*(k for k, v in os.environ.items() if v == '1'))"
    switched_on = subprocess.check_output([sys.executable, "-c", code], env={}, text=True).split()
    assert {"ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"} <= set(switched_on)


def test_a_model_that_does_not_fit_names_the_cause(folder, tmp_path):
    with pytest.raises(ValueError, match="a vector for each token"):
        Encoder(str(tiny_model.build(tmp_path / "pooled", pooled=True)))
    with pytest.raises(FileNotFoundError, match="There is no folder"):
        Encoder(str(tmp_path / "nowhere"))
    (folder / "model.onnx").unlink()
    with pytest.raises(FileNotFoundError, match=r"needs tokenizer\.json and one of"):
        Encoder(str(folder))
