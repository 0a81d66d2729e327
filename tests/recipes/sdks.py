"""Run by `make test-recipes`, which installs the SDKs apart and names their Python in RECIPES_PYTHON."""

import json
import os
from http.server import BaseHTTPRequestHandler

import pytest

from memory.models import Memory, Run
from tests.clients.model import Model
from tests.factories import add_memory, make_token
from tests.recipes.page import code_under, run_in

PROMPT = "Add a courier rate for pallets"
NOTE = "Pallet rates are rounded up"


class WholeResponses(BaseHTTPRequestHandler):
    """OpenAI's Responses API, with function tools and without streaming."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        asked = {"system": body["instructions"], "messages": body["input"], "tools": body["tools"]}
        text = {"type": "output_text", "text": "done", "annotations": []}
        output = [
            {"type": "function_call", "call_id": f"call_{name}", "name": name, "arguments": json.dumps(given)}
            for name, given in self.server.calls_for(asked)
        ] or [{"type": "message", "id": "msg", "role": "assistant", "status": "completed", "content": [text]}]
        reply = {
            "id": "resp",
            "object": "response",
            "created_at": 1,
            "model": body["model"],
            "output": output,
        }
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.mark.parametrize(
    ("heading", "name"), [("Pydantic AI", "pydantic-ai"), ("OpenAI Agents SDK", "openai-agents")]
)
def test_the_model_is_briefed_and_its_tools_work(tmp_path, live_server, admin, scope, heading, name):
    add_memory(admin, scope, content="Staging resets at midnight")
    add_memory(admin, scope, content="A courier rate for pallets excludes tax", paths=["billing/**"])
    add_memory(admin, scope, content="Weights are whole grams", paths=["src/shipping/**"])
    add_memory(admin, scope, content="Buttons have a visible focus", paths=["web/**"])
    (tmp_path / "team_memory.py").write_text(code_under("The instructions"))
    (tmp_path / "agent.py").write_text(code_under(heading))
    turns = [[("remember", {"content": NOTE})], [("search_memory", {"query": "buttons"})]]

    with Model({PROMPT: turns}) as model:
        model.RequestHandlerClass = WholeResponses
        done = run_in(
            tmp_path,
            [os.environ["RECIPES_PYTHON"], "agent.py", PROMPT, "src/shipping/rates.py", "billing/tax.py"],
            live_server.url,
            make_token(admin, "agent"),
            OPENAI_BASE_URL=model.url,
            OPENAI_API_KEY="mock",
            OPENAI_AGENTS_DISABLE_TRACING="1",
        )

    assert (done.returncode, done.stdout) == (0, "done\n"), done.stderr
    first, _, last = model.requests[PROMPT]
    assert [first.count(fact) for fact in ("at midnight", "excludes tax", "whole grams")] == [1, 1, 1]
    assert ("visible focus" in first, "visible focus" in last) == (False, True)
    assert Memory.objects.get(source="learned").content == NOTE
    run = Run.objects.get()
    assert (run.client, run.receipt_count) == (name, 2)
