import pytest

from memory.common.shell import matches, named_files, simple_commands


@pytest.mark.parametrize(
    "line",
    [
        "git push",
        "make&&git   push origin 2>&1 | tail",
        "(cd api; git push)",
        'echo "pushed: $(git push)"',
        "echo `git push`",
        "bash -lc 'cd api && git push'",
        "A=1 sudo -u me env B='x y' timeout 5 /usr/bin/git -C api -c a=b --no-pager push",
        "if true; then git \\\n push; fi",
        "cat <<-'END' >a\n\tit's text\n\tEND\ngit push",
        "git commit -m \"$(cat <<'EOF'\nIt's done :)\nEOF\n)\" && git push",
        "echo $((1<<2)) ${#a} # it's a comment\ngit push",
        ">log 'git' \"push\"",
    ],
)
def test_a_command_is_found_wherever_the_line_runs_it(line):
    assert matches("git push", simple_commands(line))


@pytest.mark.parametrize(
    "line",
    [
        "",
        "echo git push",
        "echo 'a; git push' \"b && git push\" '$(git push)' \\; git push",
        "cat <<EOF\ngit push\nEOF",
        "ls # ; git push",
        "git pushy",
        "git stash push",
        "command -v git push",
        "echo $(date) git push",
    ],
)
def test_text_that_is_not_the_command_does_not_match(line):
    assert not matches("git push", simple_commands(line))


@pytest.mark.parametrize(
    ("pattern", "line", "expected"),
    [
        ("git push --force", "git push --force-with-lease", False),
        ("git push --force*", "git push --force-with-lease", True),
        ("git push * --force", "git push origin main --force", True),
        ("git push * --force", "git push --force", True),
        ("git push * --force", "git push; rm --force", False),
        ("sudo pip", "A=1 sudo pip install x", True),
        ("sudo pip", "pip install x", False),
        ("./scripts/deploy.sh", "cd scripts && ./deploy.sh", True),
        ("scripts/*", "ls", False),
        ('psql * "DROP *"', "psql -c 'DROP TABLE a'", True),
        ("*a" * 99 + "b", "a" * 50_000, False),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_pattern_matches_whole_first_words(pattern, line, expected):
    assert matches(pattern, simple_commands(line)) is expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("cat db/a.sql missing.txt db", ["db/a.sql"]),
        ("cd db && sed -i s/a/b/ a.sql ../b.py", ["db/a.sql", "b.py"]),
        ("(cd db; cat a.sql); cat b.py", ["db/a.sql", "b.py"]),
        ("cd db; cd -; pytest b.py::test --config=db/a.sql", ["b.py", "db/a.sql"]),
        ("git -C db add a.sql", ["db/a.sql"]),
        ("echo b.py >db/a.sql", ["db/a.sql"]),
        ("cd $ELSEWHERE && cat b.py", []),
    ],
)
def test_named_files_follow_cd(tmp_path, line, expected):
    (tmp_path / "db").mkdir()
    (tmp_path / "db/a.sql").touch()
    (tmp_path / "b.py").touch()
    assert named_files(line, str(tmp_path)) == [str(tmp_path / name) for name in expected]


def test_a_line_of_endless_nesting_is_read_only_so_far():
    commands = simple_commands("pip install x; " + "tee >(" * 50_000)
    assert commands[0].words == ["pip", "install", "x"]
    assert len(commands) < 10_000
