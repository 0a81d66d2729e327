import re
import time

import pytest

from tests import tiny_model

pytestmark = pytest.mark.server

SHOP = "/api/v1/projects/shop"
FACT = {"category": "infra", "title": "Access", "content": "Login by link"}
PASSAGES = 150


def eventually(holds):
    assert any(holds() or time.sleep(0.05) for _ in range(1200))


def search(server, key, query):
    status, reply = server.call("GET", f"{SHOP}/search?q={query}", key)
    assert status == 200, reply
    return reply["semantic"], reply["pending"], reply["count"]


def test_two_workers_work_off_the_backlog(installation, tmp_path):
    key = installation.bootstrap()
    installation.env["CARRYOVER_EMBEDDING_MODEL"] = str(tiny_model.build(tmp_path / "tiny"))
    installation.env["CARRYOVER_RATE_LIMIT"] = "0"
    text = "\n".join(f"# Part {number}\nRefund {number}" for number in range(PASSAGES))
    with installation.serve("--workers", "2") as server:
        assert server.call("PUT", f"{SHOP}/files/api.md", key, {"content": text})[0] == 200
        assert server.call("POST", f"{SHOP}/memories", key, FACT)[0] == 201
        eventually(lambda: {search(server, key, "reimburse") for _ in range(10)} == {(True, 0, PASSAGES)})
        eventually(lambda: search(server, key, "authenticate") == (True, 0, 1))
        assert not re.search("WARNING|ERROR|Traceback", server.output)


def test_a_model_that_will_not_load_warns_at_start(on_sqlite, tmp_path):
    folder = tiny_model.build(tmp_path / "tiny")
    (folder / "model.onnx").write_text("Not a model")
    key = on_sqlite.bootstrap()
    on_sqlite.env["CARRYOVER_EMBEDDING_MODEL"] = str(folder)
    with on_sqlite.serve("--workers", "1") as server:
        eventually(lambda: re.search(r"keyword search goes on\..*model\.onnx", server.output))
        assert server.call("POST", f"{SHOP}/memories", key, FACT)[0] == 201
        assert search(server, key, "login") == (False, 0, 1)


def test_without_a_model_its_libraries_are_never_imported(on_sqlite):
    key = on_sqlite.bootstrap()
    on_sqlite.env["PYTHONPROFILEIMPORTTIME"] = "1"
    with on_sqlite.serve("--workers", "1") as server:
        assert server.call("POST", f"{SHOP}/memories", key, FACT)[0] == 201
        assert search(server, key, "login") == (False, 0, 1)
        assert server.call("GET", f"{SHOP}/briefing?task=login", key)[0] == 200
        imported = set(re.findall(r"\| +([\w.]+)$", server.output, re.M))
    assert "memory.core.search.scoring" in imported
    assert imported.isdisjoint({"onnxruntime", "tokenizers", "huggingface_hub"})
