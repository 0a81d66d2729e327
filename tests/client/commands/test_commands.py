import json
import subprocess
import sys

import click
import pytest

from config.main import main
from memory.client.commands.tables import progress_bar, show_table
from memory.client.main import CLIENT_COMMANDS
from memory.common.limits import UPLOAD_BYTES
from memory.models import Memory
from tests.client.commands.running import failed, ok, run
from tests.factories import ProjectFactory

FACT = '{"category":"site_structure","title":"Auth route","content":"Login is at /login","importance":"high"}'


@pytest.mark.parametrize("place", [("--project", "shop"), ("--org",)])
def test_the_life_of_a_memory(cli, place):
    def memories(*arguments, **options):
        return cli("memories", *arguments, *place, **options)

    made = json.loads(ok(memories("create", "--json", stdin=f"\ufeff{FACT}\r\n")))["memory"]
    assert made["scope"] == ("organization" if "--org" in place else "project")
    id = made["id"][:8]
    assert ok(memories("create", stdin=FACT)) == f"Already stored as {id} Auth route\n"
    ok(memories("update", id, "--title", "登录"))
    stale = memories("update", id, "--version", 1, "--json", stdin='{"content": "Moved"}')
    assert (stale.exit_code, json.loads(stale.stdout)["error"]) == (1, "stale_edit")
    ok(memories("archive", id))
    assert ok(memories("list")) == ""
    ok(memories("restore", id))
    assert f"{id}\t登录\tsite_structure\thigh\tactive" in ok(memories("list", "-q", "login"))
    ok(memories("delete", id))
    assert Memory.objects.get().status == "trashed"


def test_a_note_reaches_the_briefing_of_the_only_project(cli, organization):
    ok(cli("remember", "-", "--run", "night", stdin="The cart is slow & flaky"))
    assert "The cart is slow & flaky" in ok(cli("briefing", "--task", "cart & 结账?"))
    assert "no such project" in failed(cli("briefing", "--project", "sh?p"))
    ProjectFactory(organization=organization, short_id="blog")
    assert "blog\t" in ok(cli("projects", "list"))
    assert "give --project" in failed(cli("briefing"))


def test_import_reads_a_folder(cli, home):
    for name in ('rules/a "é".md', "rules/.cursor/b.MDC", "rules/.git/c.md", "rules/d.png", "private"):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(f"# About {name}\nIt holds {name}.\n")
    (home / "rules/link.md").symlink_to(home / "private")

    assert 'a "é".md, line 1' in ok(cli("import", "rules", "--dry-run"))
    assert not Memory.objects.exists()
    assert json.loads(ok(cli("import", "rules", "--skip", 0, "--json")))["created"] == 1
    assert "Added 1 memory and skipped 1 repeat." in cli("import", "rules").stderr


def test_import_takes_a_large_folder_and_records_and_undoes_them(cli, home):
    (home / "topics").mkdir()
    for number in range(101):
        (home / f"topics/{number}.md").write_text("---\nname: Tabs\ntype: feedback\n---\nUse none.")
    (home / "list.json").write_text('[{"kind": "infra", "title": "A", "body": "B", "status": "archived"}]')

    assert "archived" in ok(cli("import", "list.json", "--dry-run"))
    done = json.loads(ok(cli("import", "topics", "list.json", "--json")))
    assert (done["created"], done["duplicates"]) == (2, 100)
    assert "Took back 2 changes." in cli("import", "--undo", done["importId"]).stderr
    assert not Memory.objects.exclude(status="trashed").exists()


def test_import_refuses_too_much_before_sending(stub, home):
    with (home / "big.md").open("wb") as file:
        file.truncate(UPLOAD_BYTES + 1)
    assert "20 MiB" in failed(run("import", "big.md", url=stub.url, key="k"))
    assert stub.keys == []


@pytest.mark.parametrize(
    ("stdin", "cause"),
    [
        ("", "Nothing came"),
        ("{", "line 1"),
        ("[]", "not an object"),
        (b"\xff", "UTF-8"),
        ("[" * 99_999, "deep"),
    ],
    ids=lambda value: repr(value[:9]),
)
def test_bad_stdin_is_wrong_usage(stub, stdin, cause):
    assert cause in failed(run("memories", "create", url=stub.url, key="k", stdin=stdin), 2)


def test_stored_text_cannot_steer_the_terminal(stub):
    hostile = "\x1b]0;x\x07\x9b2J\r"
    reply = {"text": hostile, "projects": [{"shortId": "a", "name": hostile, "url": None}]}
    stub.answer = (200, json.dumps(reply, ensure_ascii=False))
    for command in (["briefing"], ["projects", "list"], ["briefing", "--json"]):
        printed = run(*command, "--project", "a", url=stub.url, key="k").stdout_bytes.decode()
        assert not set(printed) & set("\x1b\x07\x9b\r")
    assert json.loads(printed) == reply


def test_a_terminal_shows_markup_as_typed(capsys, monkeypatch):
    for stream in (sys.stdout, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("TTY_COMPATIBLE", raising=False)
    with progress_bar("[/sending]", then="Importing") as progress:
        progress(1)
    show_table(["Title"], [["[/red] :smile:"]])
    printed = capsys.readouterr()
    assert "[/red] :smile:" in printed.out
    assert "Importing" in printed.err


def test_a_table_wraps_to_the_terminal_and_lines_up_wide_characters(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "20")
    show_table(
        ["ID", "Title", "Is"], [["a1", "Refunds take five days", "new"], ["b2", "返金", None]], wrap=["Title"]
    )
    assert capsys.readouterr().out.splitlines() == [
        "ID  Title        Is",
        "──  ───────────  ───",
        "a1  Refunds      new",
        "    take five",
        "    days",
        "b2  返金",
    ]
    show_table(["Title", "Is"], [["返金", "new"]])
    assert capsys.readouterr().out.splitlines()[-1] == "返金   new"


def test_every_command_has_an_example_and_completes(stub):
    commands = [main.get_command(click.Context(main), name) for name in CLIENT_COMMANDS]
    for command in commands:
        commands.extend(getattr(command, "commands", {}).values())
        assert "carryover " in command.epilog
    asked = {"_CARRYOVER_COMPLETE": "bash_complete", "COMP_WORDS": "carryover memories ar", "COMP_CWORD": "2"}
    assert ok(run(url=stub.url, **asked)) == "plain,archive\n"


def test_a_briefing_loads_no_slow_library(stub):
    arguments = ["briefing", "--base-url", stub.url, "--api-key", "k", "--project", "shop"]
    code = f"import sys, config.main as m; m.main({arguments}, standalone_mode=False); print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert printed.startswith("# Briefing")
    assert not {"django", "rich", "pydantic", "mcp"} & set(printed.split())
