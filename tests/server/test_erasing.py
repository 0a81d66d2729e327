import pytest

from tests.server.callers import SHOP, browser, log_in, post_form

pytestmark = pytest.mark.server


def test_erased_text_is_in_none_of_sqlites_files_while_the_server_runs(on_sqlite, tmp_path):
    def files_with_it():
        files = (path for path in (tmp_path / "data").rglob("*") if path.is_file())
        return [path.name for path in files if b"swordfish" in path.read_bytes()]

    key = on_sqlite.bootstrap()
    with on_sqlite.serve() as server, browser() as person:
        fact = {"category": "infra", "title": "Vault", "content": "It opens with swordfish"}
        memory = server.call("POST", f"{SHOP}/memories", key, fact)[1]["memory"]
        assert files_with_it()
        log_in(person, server)
        post_form(person, f"{server.url}/o/acme/p/shop/memories/{memory['id']}/erase/").raise_for_status()
        assert files_with_it() == []
