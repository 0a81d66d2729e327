import subprocess

import pytest

from memory.client.codemap.checkout import MAX_FILE_BYTES, Checkout
from memory.client.codemap.readers import map_checkout
from tests.client.codemap.python_apps import mapped, routes

APP = 'from flask import Flask\napp = Flask("a")\n@app.get("/café")\ndef home(): ...\n'


def test_only_the_projects_own_files_are_listed(tmp_path):
    root = tmp_path / "shop"
    kept = ["a/keep.gen.py", "app/build/page.tsx", "b/local.py", "main.py", "vendor/apps.py"]
    left = [
        "x.gen.py",
        "a/local.py",
        "out/a.py",
        "node_modules/a.js",
        "tests/a.py",
        "a/test_a.py",
        "env/a.py",
    ]
    rules = {".gitignore": "\ufeff*.gen.py\r\nout/\r\n!\r\n", "a/.gitignore": "/local.py\n!keep.gen.py"}
    mapped(root, dict.fromkeys([*kept, *left, "env/pyvenv.cfg", "../outside/a.py"], "") | rules)
    (root / "folder").symlink_to(tmp_path / "outside")
    (root / "link.py").symlink_to(tmp_path / "outside/a.py")
    assert Checkout(root).files(".py", ".js", ".tsx") == kept


def test_a_broken_or_huge_file_is_a_warning(tmp_path):
    result = mapped(
        tmp_path, {"app.py": APP, "bad.py": "a = 1\ndef (:", "big.py": b"#" * (MAX_FILE_BYTES + 1)}
    )
    assert list(routes(result)) == ["GET /café"]
    assert result["warnings"] == [
        "bad.py:2: does not parse, so the map may miss some of it",
        "big.py: skipped: larger than 1 MiB",
    ]


@pytest.mark.parametrize("source", [APP, "\ufeff" + APP, APP.replace("\n", "\r\n")])
def test_the_map_has_the_documented_shape(tmp_path, source):
    route = {"methods": ["GET"], "path": "/café", "file": "app.py", "line": 3, "auth": "none detected"}
    expected = {"routes": [route], "models": [], "components": [], "warnings": []}
    assert mapped(tmp_path, {"app.py": source.encode()}) == expected


def test_the_commit_and_progress_are_reported(tmp_path):
    git = ["git", "-C", tmp_path, "-c", "user.name=a", "-c", "user.email=a@example.com"]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", "Start"], check=True)
    head = subprocess.check_output([*git, "log", "--format=%H"], text=True).strip()
    steps = []
    assert map_checkout(tmp_path, lambda *step: steps.append(step))["commit"] == head
    assert steps[-1] == (len(steps), len(steps))


@pytest.mark.parametrize(
    ("noise", "warning"),
    [
        ("call" + "(" * 60_000, "noise.py:1: does not parse, so the map may miss some of it"),
        (
            "class Base()\n    class Meta:\n        abstract = False" + "<!--" * 25_000,
            "noise.py: skipped: too much of it does not parse",
        ),
    ],
    ids=["quick to parse", "slow to parse"],
)
def test_a_file_of_stray_punctuation_is_a_warning(tmp_path, noise, warning):
    result = mapped(tmp_path, {"app.py": APP, "noise.py": noise})
    assert list(routes(result)) == ["GET /café"]
    assert result["warnings"] == [warning]


def test_a_function_with_too_many_decorators_is_skipped(tmp_path):
    def stacked(count):
        return APP + f'@app.get("/{count}")\n' * count + "def more(): ..."

    result = mapped(tmp_path, {"app.py": stacked(100), "tower.py": stacked(101)})
    assert list(routes(result)) == ["GET /100", "GET /café"]
    assert result["warnings"] == ["tower.py:5: skipped: this definition has more than 100 decorators"]


def test_a_long_chain_of_paths_in_middleware_is_read(tmp_path):
    chain = '.startsWith("/cart")' * 2000
    files = {
        "package.json": '{"dependencies": {"next": "15"}}',
        "middleware.ts": f"export default (r) => {{ if (r{chain} && !auth()) return redirect('/login') }}",
        "app/cart/page.tsx": "export default function Page() {}",
    }
    assert list(routes(mapped(tmp_path, files))) == ["GET /cart"]


def test_an_ignore_rule_with_too_many_wildcards_is_left_out(tmp_path):
    result = mapped(tmp_path, {"app.py": APP, ".gitignore": f"# {'*' * 60}\n{'*' * 60}x"})
    assert list(routes(result)) == ["GET /café"]
    assert result["warnings"] == [".gitignore: rules with more than 7 asterisks are not applied"]
