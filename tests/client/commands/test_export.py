import json

import pytest

from memory.common import limits
from memory.models import Scope
from tests.client.commands.running import failed, ok, run
from tests.core.transfer.helpers import VERSION_1, as_version_1, comparable, sample
from tests.factories import add_memory, make_token


def test_an_export_goes_in_and_comes_out(cli, tmp_path):
    assert "files: 4" in cli("import", VERSION_1).stderr
    assert as_version_1(data := ok(cli("export"))) == sample()
    assert comparable(data)["version"] == 3
    assert {"project", "review"} <= comparable(data).keys()
    ok(cli("export", "--format", "csv", "--output", "shop.csv"))
    assert (tmp_path / "shop.csv").read_bytes().startswith(b'\xef\xbb\xbf"title"')
    assert "no such project" in failed(cli("export", "--project", "other", "-o", "none.json")).lower()
    assert not (tmp_path / "none.json").exists()


def test_another_servers_page_is_not_saved_as_an_export(stub):
    assert "did not answer as Carryover" in failed(run("export", "--org", url=stub.url, key="key"))


def test_mem0_records_of_several_users_need_the_user_option(cli, scope, tmp_path):
    file = tmp_path / "mem0.json"
    file.write_text(json.dumps([{"memory": "Likes tea", "user_id": user} for user in ("alice", "bob")]))
    assert "--user" in failed(cli("import", file))
    ok(cli("import", file, "--user", "bob"))
    assert scope.memories.get().title == "bob: Likes tea"


def test_a_script_never_gets_only_a_part_of_the_export(cli, admin, project, tmp_path):
    key, backup = make_token(admin, "agent", project), tmp_path / "shop.json"
    backup.write_text("yesterday's")
    ok(cli("login", key=key))
    assert "Keys page" in failed(run("export", "-o", backup, url=None))
    assert "Keys page" in failed(cli("export", "-o", backup, "--format", "csv", key=key))
    assert backup.read_text() == "yesterday's"


@pytest.mark.parametrize(("most_slots", "is_offered"), [(100, True), (2, False)])
def test_raising_the_limit_is_offered_only_if_it_would_help(
    cli, admin, scope, tmp_path, monkeypatch, most_slots, is_offered
):
    add_memory(admin, scope)
    Scope.objects.filter(pk=scope.pk).update(max_memories=2)
    monkeypatch.setattr(limits, "MOST_SLOTS", most_slots)
    (file := tmp_path / "rules.md").write_text("# Build\nUse pnpm.\n# Deploy\nOnly from main.")
    message = failed(cli("import", str(file)))
    assert "needs 2 slots" in message
    assert ("--raise-limit" in message) == is_offered
