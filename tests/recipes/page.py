"""The code that docs/own-agents.md prints, and a shell in which it can run."""

import os
import re
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "own-agents.md"


def code_under(heading):
    return re.search(rf"^## {heading}\n.*?^```\w+\n(.*?)^```", PAGE.read_text(), re.DOTALL | re.MULTILINE)[1]


def run_in(folder, command, url, key, **variables):
    """With none of this machine's keys, proxies or logins."""
    env = {
        "PATH": os.pathsep.join([str(folder), str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.environ.get("PYTHONPATH", ""),
        "HOME": str(folder),
        "CARRYOVER_URL": url,
        "CARRYOVER_PROJECT": "shop",
        "CARRYOVER_API_KEY": key,
    }
    return subprocess.run(
        command, cwd=folder, env=env | variables, capture_output=True, text=True, timeout=120
    )
