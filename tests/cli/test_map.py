import json
import subprocess
import sys

import pytest

from memory.models import CodeMap
from tests.cli.running import failed, ok, run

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
    for arguments, cause in [([checkout, "--name", "a/b"], "--name"), ([checkout / "app.py"], "is a file")]:
        result = run("map", *arguments, url=stub.url)
        assert (result.exit_code, cause in result.stderr) == (2, True)


def test_listing_the_commands_loads_no_parser():
    script = "import sys, memory.cli.map; sys.exit('tree_sitter' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
