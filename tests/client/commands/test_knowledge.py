import json
from pathlib import Path

from tests.client.commands.running import failed, ok
from tests.factories import add_memory


def test_a_file_is_put_extended_switched_and_deleted(cli):
    path = "imported/退款.md"
    assert ok(cli("knowledge", "put", path, stdin="\ufeff# Refunds\r\n")) == f"{path}: version 1, 9 bytes\n"
    ok(cli("knowledge", "append", path, "--content", "Five days."))
    assert ok(cli("knowledge", "cat", path)) == "# Refunds\n\nFive days.\n"
    assert "version 2" in failed(cli("knowledge", "put", path, "--version", 1, stdin="Late"))
    assert "Nothing came on stdin" in failed(cli("knowledge", "put", path), 2)
    ok(cli("knowledge", "rules-source", path, "on"))
    assert ok(cli("knowledge", "list")).splitlines()[1] == f"{path}\t21\t2\ton demand\tyes"
    ok(cli("knowledge", "delete", path))
    assert "no such file" in failed(cli("knowledge", "cat", path))
    assert "'..'" in failed(cli("knowledge", "delete", "../memories"))


def test_search_says_where_each_result_is_from(cli):
    ok(cli("knowledge", "put", "rules.md", "--org", "--content", "Test on staging.\n\nNever live."))
    note = json.loads(ok(cli("remember", "Staging is slow.", "--title", "Speed", "--json")))["memory"]
    found = ok(cli("search", "where", "is", "staging?"))
    assert "rules.md:1 (organization)\n    Test on staging.\n\n    Never live.\n" in found
    assert f"{note['id'][:8]} (unreviewed) Speed\n    Staging is slow.\n" in found
    assert "1 of 2 results" in cli("search", "staging", "--limit", 1).stderr
    assert ok(cli("search", "unheard")) == ""


def test_search_prints_the_excerpt_and_the_spelling(cli, admin, scope):
    filler = "Orders are packed at the depot. " * 30
    add_memory(admin, scope, title="Depot", content=f"{filler}Ask the courier. {filler}", paths=["src/**"])
    result = cli("search", "courrier")
    assert "(for src/**) Depot\n    … Ask the courier. Orders" in result.stdout
    assert result.stdout.endswith("depot. …\n\n")
    assert "“courier” was searched" in result.stderr


def test_files_of_one_name_or_path_are_each_a_document(cli):
    names = ["site/api/index.txt", "site/web/index.txt", "a.md", "a.txt"]
    for file in map(Path, names):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"The text of {file}")
    for _ in range(2):
        lines = cli("knowledge", "upload", *names, "./a.md").stdout.splitlines()
        assert [line.partition(":")[0] for line in lines] == [
            f"imported/{name}.md" for name in ("api-index", "web-index", "a", "a-2")
        ]


def test_a_refused_upload_does_not_stop_the_others(cli):
    for name in ("a.md", "b.exe", "c.txt"):
        Path(name).write_text(f"The text of {name}")
    result = cli("knowledge", "upload", "a.md", "b.exe", "c.txt")
    assert result.exit_code == 1
    assert [line.partition(":")[0] for line in result.stdout.splitlines()] == [
        "imported/a.md",
        "imported/c.md",
    ]
    assert "Refused b.exe" in result.stderr
    assert "Stored 2 of 3 files" in result.stderr
