import json
import subprocess
import sys

import pytest

from memory.core.files import knowledge
from memory.models import CodeMap
from tests.client.commands.running import failed, ok, run
from tests.client.hook.running import commit
from tests.factories import add_memory, make_token

APP = """\
from flask import Flask

app = Flask(__name__)


@app.get("/orders")
def orders():
    return []
"""


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "store"
    folder.mkdir()
    (folder / "app.py").write_text(APP)
    (folder / "broken.py").write_text("from flask import Flask\ndef (:\n")
    return folder


def test_a_dry_run_needs_no_server_or_key(checkout, stub):
    result = run("map", checkout, "--dry-run", url=stub.url)
    assert ok(result) == "Found 1 route, 0 models and 0 components.\n"
    assert "broken.py" in result.stderr
    [route] = json.loads(ok(run("map", checkout, "--dry-run", "--json", url=stub.url)))["routes"]
    assert (route["path"], route["auth"], stub.keys) == ("/orders", "none detected", [])


def test_a_map_is_uploaded_under_the_name_of_its_folder(cli, checkout):
    assert "Stored under code/store/" in cli("map", checkout).stderr
    assert "already up to date" in cli("map", checkout).stderr
    printed = json.loads(ok(cli("map", checkout, "--name", "api", "--json")))
    assert printed == CodeMap.objects.get(repo="api").data
    assert printed["routes"][0]["path"] == "/orders"


def test_wrong_usage_names_its_cause(checkout, stub):
    assert "no API key" in failed(run("map", checkout, url=stub.url))
    for arguments, cause in [
        ([checkout, "--name", "a/b"], "--name"),
        ([checkout, "--accept", "rules.md"], "--check"),
        ([checkout, "--check", "--dry-run"], "leave out"),
        ([checkout / "app.py"], "is a file"),
    ]:
        result = run("map", *arguments, url=stub.url)
        assert (result.exit_code, cause in result.stderr) == (2, True)


def test_listing_the_commands_loads_no_parser():
    script = "import sys, memory.client.codemap.command; sys.exit('tree_sitter' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_check_fails_on_drift_until_all_of_it_is_accepted(cli, checkout, admin, scope):
    memory = add_memory(admin, scope, title="Orders", content="They are listed at /orders.")
    knowledge.write_file(admin, scope, "rules.md", content="Test /orders first.")
    reader = make_token(admin, "read")

    def check(*arguments):
        return cli("map", checkout, "--check", *arguments, key=reader)

    assert "nothing to compare with" in check().stderr
    ok(cli("map", checkout))
    assert "No drift" in check().stderr
    (checkout / "app.py").write_text(APP.replace("/orders", "/order-list"))
    result = check()
    assert result.exit_code == 1
    assert f"{memory.short_id} Orders" in result.stdout
    assert "/order-list appeared" in result.stdout
    assert len(json.loads(check("--json").stdout)["drift"]) == 2
    for too_short in ("", memory.short_id[:7]):
        result = check("--accept", "rules.md", "--accept", too_short)
        assert (result.exit_code, "names nothing" in result.stderr) == (1, True)
    assert ok(check("--accept", "rules.md", "--accept", memory.short_id.upper())).count("(accepted)") == 2
    assert CodeMap.objects.get().version == 1
    assert memory.short_id in ok(cli("map", checkout))
    assert "No drift" in check().stderr


def git(folder, *arguments):
    who = ["-c", "user.name=a", "-c", "user.email=a@example.com"]
    subprocess.run(["git", "-C", folder, *who, *arguments], check=True, capture_output=True)


def make_store(parent, route="/orders", *, in_git=True):
    folder = parent / "store"
    folder.mkdir(parents=True)
    (folder / "app.py").write_text(APP.replace("/orders", route))
    if in_git:
        commit_all(folder)
    return folder


def commit_all(folder):
    for arguments in (["init"], ["add", "."], ["commit", "-m", f"Start {folder}"]):
        git(folder, *arguments)


@pytest.mark.parametrize("kind", ["repositories", "plain folders", "no commits", "folders of one repository"])
def test_other_code_in_a_folder_of_the_same_name_is_refused(cli, tmp_path, kind):
    first = make_store(tmp_path / "a", in_git=kind == "repositories")
    second = make_store(tmp_path / "b", "/posts", in_git=kind == "repositories")
    if kind == "folders of one repository":
        commit_all(tmp_path)
    if kind == "no commits":
        git(first, "init")
        git(second, "init")
    ok(cli("map", first))
    for options in ([], ["--check"]):
        assert "another repository or folder" in failed(cli("map", second, *options))
    assert CodeMap.objects.get().version == 1
    ok(cli("map", second, "--replace"))
    assert "already up to date" in cli("map", second).stderr
    assert "--name" in failed(cli("map", first))


def test_a_shallow_clone_is_the_same_repository(cli, tmp_path):
    ok(cli("map", first := make_store(tmp_path / "a")))
    git(first, "commit", "--allow-empty", "-m", "Second")
    git(tmp_path, "clone", "--depth", "1", first.as_uri())
    (tmp_path / "store/app.py").write_text(APP.replace("/orders", "/order-list"))
    assert "Stored under" in cli("map", tmp_path / "store").stderr
    assert "another repository" in failed(cli("map", make_store(tmp_path / "b", "/order-list")))


def test_a_stored_map_that_names_no_repository_is_known_by_its_entries(cli, checkout, tmp_path):
    ok(cli("map", checkout))
    stored = CodeMap.objects.get()
    del stored.data["repository"]
    stored.save()
    assert "another repository" in failed(cli("map", make_store(tmp_path / "b", "/posts")))
    ok(cli("map", checkout))


def test_an_empty_folder_is_refused(cli, checkout, tmp_path):
    (empty := tmp_path / "b/store").mkdir(parents=True)
    assert "No routes, models or components" in failed(cli("map", empty))
    ok(cli("map", checkout))
    assert "No routes, models or components" in failed(cli("map", empty))
    assert CodeMap.objects.get().data["routes"]
    ok(cli("map", empty, "--replace"))
    assert not CodeMap.objects.get().data["routes"]


def test_a_folder_keeps_its_identity_inside_a_git_hook(checkout, stub, monkeypatch):
    subprocess.run(["git", "init", "-q", checkout.parent], check=True)
    commit(checkout.parent, {})
    outside = ok(run("map", checkout, "--dry-run", "--json", url=stub.url))
    assert "/store@" in json.loads(outside)["repository"]
    monkeypatch.setenv("GIT_DIR", str(checkout.parent / ".git"))
    assert ok(run("map", checkout, "--dry-run", "--json", url=stub.url)) == outside
