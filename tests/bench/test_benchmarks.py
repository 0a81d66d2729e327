import importlib
import pkgutil

from memory.client.main import CLIENT_COMMANDS
from tests import bench
from tests.bench import calls, real_text


def test_every_benchmark_imports():
    names = [module.name for module in pkgutil.iter_modules(bench.__path__, "tests.bench.")]
    assert calls in [importlib.import_module(name) for name in names]


def test_every_command_is_timed():
    timed = {line.split()[0] for line in calls.COMMANDS}
    assert timed | {"import"} | calls.NOT_TIMED == set(CLIENT_COMMANDS)


def test_copies_of_real_files_differ_and_reach_the_size(tmp_path):
    text = "".join(f"# Rule {n}\nAlways check every branch before merging number {n}.\n" for n in range(10))
    (tmp_path / "AGENTS.md.txt").write_text(text)
    (tmp_path / "tasks.json").write_text("{}")
    uploads = real_text.checkout(real_text.read_folder(tmp_path), 30)
    assert len({name for name, _ in uploads}) == len({data for _, data in uploads}) == 3
