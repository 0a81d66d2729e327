import json

from tests.client.commands.running import ok

FACT = ("--category", "infra", "--title", "Style", "--content", "Tabs")


def test_paths_are_listed_and_filtered(cli):
    ok(cli("memories", "create", *FACT))
    assert "Paths" not in ok(cli("memories", "list"))
    created = json.loads(ok(cli("memories", "create", *FACT, "--path", "*.go", "--path", "cmd/", "--json")))
    assert (created["memory"]["paths"], created["memory"]["origin"]) == (["*.go", "cmd/"], None)
    [_, row] = ok(cli("memories", "list", "--path", "a/b.go", "--applies", "scoped")).splitlines()
    assert row.endswith("\t*.go cmd/")
    assert "*.go" not in ok(cli("memories", "list", "--path", "a/b.py"))
    both = cli("memories", "update", created["memory"]["id"], "--path", "a/", "--everywhere")
    assert both.exit_code == 2


def test_a_note_takes_paths(cli):
    assert json.loads(ok(cli("remember", "Tabs", "--path", "*.go", "--json")))["memory"]["paths"] == ["*.go"]
