"""`carryover serve --dev`."""

import os
import time

import pytest

from tests.installation import Installation
from tests.postgres import free_port
from tests.server.callers import browser

pytestmark = pytest.mark.server


@pytest.mark.parametrize(
    ("arguments", "variables"),
    [(["--host", "127.0.0.2"], {}), ([], {"CARRYOVER_URL": "https://memory.example.com"})],
)
def test_it_serves_this_machine_only(tmp_path, arguments, variables):
    done = Installation(tmp_path, **variables).run(
        "serve", "--dev", "--port", str(free_port()), *arguments, timeout=60
    )
    assert (done.returncode, "this machine only" in done.stderr) == (1, True)


def test_it_restarts_on_an_edit_and_hides_nothing(tmp_path):
    # Loaded when Python starts, so the server watches it like any source file.
    source = tmp_path / "sitecustomize.py"
    source.touch()
    installation = Installation(tmp_path / "data")
    installation.env["PYTHONPATH"] = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    with installation.serve("--dev") as server, browser() as person:
        assert "Django tried these URL patterns" in person.get(f"{server.url}/nothing/here").text
        for _ in range(120):
            if "reloading" in server.output:
                break
            source.touch()
            time.sleep(0.5)
        assert "sitecustomize.py changed, reloading" in server.output
        server.wait_until_up()
