"""A server, a checkout, and a person who has logged in and uses one client."""

import os
import shutil
import subprocess
from pathlib import Path

from tests.client.hook.running import commit, git
from tests.clients import headless

PROMPT, SUBTASK = "Fix the courier rate for heavy parcels", "Survey the templates"
HEADING, STANDING = "# Briefing: Shop", "Deploys wait for the green light."
FACT, RULE = "Courier rates are in tariff 7.", "Indent with three spaces."
_TASK = {"description": "Survey", "prompt": SUBTASK}
# The turns in which each client hands SUBTASK to a subagent and waits for it.
DELEGATE = {
    "claude-code": [[("Agent", {**_TASK, "run_in_background": False})]],
    "codex": [
        [("collaboration.spawn_agent", {"task_name": "survey", "message": SUBTASK, "fork_turns": "none"})],
        [("collaboration.wait_agent", {"timeout_ms": 60_000})],
    ],
    "gemini": [[("invoke_agent", {"agent_name": "generalist", "prompt": SUBTASK})]],
    "opencode": [[("task", {**_TASK, "subagent_type": "general"})]],
    "copilot": [[("task", {**_TASK, "agent_type": "general-purpose", "name": "survey", "mode": "sync"})]],
}
# The phrase that only Codex's subagent is told.
CODEX_CHILD = "Message Type: NEW_TASK\nTask name: /root/survey"
CLIENT_PATH = os.pathsep.join(
    [*(str(Path(shutil.which(name) or name).parent) for name in ("claude", "node")), os.defpath]
)
# A busy machine is no outage, so the hook gets nearly the 10 s that the clients allow it.
PATIENT_HOOK = """#!{python}
from memory.client.hook import delivery, loaded, main
delivery.START_SECONDS = delivery.MID_RUN_SECONDS = main._STDIN_SECONDS = loaded._GIT_SECONDS = 8
main.main()
"""


class Team:
    def __init__(self, client, folder, server, key, installed):
        self.client, self.server, self.key = client, server, key
        self.installed = installed
        self.checkout, home = folder / "shop", folder / "home"
        home.mkdir()
        git(folder, "init", "shop")
        commit(self.checkout, {"web/Cart.vue": "<p>Cart</p>", "web/Pay.vue": "<p>Pay</p>"})
        self.patient_hook = folder / "bin/carryover-hook"
        self.patient_hook.parent.mkdir()
        self.patient_hook.write_text(PATIENT_HOOK.format(python=installed / "python"))
        self.patient_hook.chmod(0o755)
        self.env = {
            "HOME": home,
            "PATH": f"{self.patient_hook.parent}:{installed}:{CLIENT_PATH}",
        }
        self.carryover("login", "--base-url", server.url, "--project", "shop", stdin=self.key)

    def carryover(self, *arguments, stdin=""):
        done = subprocess.run(
            [self.installed / "carryover", *arguments],
            cwd=self.checkout,
            env=self.env,
            input=stdin,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def connect(self, *clients):
        for client in clients:
            self.carryover("connect", client)

    def call(self, method, path, body=None):
        status, reply = self.server.call(method, f"/api/v1/projects/shop{path}", self.key, body)
        assert status < 300, reply
        return reply

    def write(self, method, path="", **fields):
        reply = self.call(method, f"/memories{path}", fields)
        return reply.get("memory", reply)

    def add(self, **fields):
        return self.write("POST", category="project", **fields)

    def read(self, *names):
        return [headless.CLIENTS[self.client].read(str(self.checkout / name)) for name in names]

    def shell(self, *lines):
        return [headless.shell_call(self.client, line) for line in lines]

    def run(self, prompt, scripts, *arguments):
        return headless.run(self.client, self.checkout, self.env, prompt, scripts, *arguments)


def counts(request, *texts):
    return [request.count(text) for text in texts]
