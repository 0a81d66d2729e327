import ast
from pathlib import Path

import pytest

from memory.client.main import CLIENT_COMMANDS
from tests import bench
from tests.bench import calls, real_text


@pytest.mark.parametrize(
    "file", sorted(Path(bench.__file__).parent.glob("[a-z]*.py")), ids=lambda file: file.stem
)
def test_what_a_benchmark_imports_is_there(file):
    """Many import inside their functions, once Django is set up, so importing the module is not enough."""
    __import__(f"tests.bench.{file.stem}")
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.ImportFrom):
            names = [alias.name for alias in node.names]
            module = __import__(node.module, fromlist=names)
            assert [name for name in names if not hasattr(module, name)] == [], node.module


def test_every_command_is_timed():
    timed = {line.split()[0] for line in calls.COMMANDS}
    assert timed | {"import"} | calls.NOT_TIMED == set(CLIENT_COMMANDS)


def test_copies_of_real_files_differ_and_reach_the_size(tmp_path):
    text = "".join(f"# Rule {n}\nAlways check every branch before merging number {n}.\n" for n in range(10))
    (tmp_path / "AGENTS.md.txt").write_text(text)
    (tmp_path / "tasks.json").write_text("{}")
    uploads = real_text.checkout(real_text.read_folder(tmp_path), 30)
    assert len({name for name, _ in uploads}) == len({data for _, data in uploads}) == 3
