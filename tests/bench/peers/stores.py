"""The peers and their settings. `prepare` installs one, and gives the arguments that follow its folder."""

import contextlib
import shutil
import sqlite3
from pathlib import Path

from tests.bench import report
from tests.bench.peers.environments import kept, model_variables, node_package, python_with, run
from tests.bench.peers.process import Peer

INSIDE = Path(__file__).with_name("inside")
EMBEDDING_PINS = ["fastembed==0.10.0", "onnxruntime==1.32.0"]


class Mem0(Peer):
    PINS = ["mem0ai[nlp]==2.2.1", "qdrant-client==1.21.0", "spacy==3.8.21", *EMBEDDING_PINS]

    @classmethod
    def prepare(cls, model):
        python = python_with("mem0", cls.PINS, ["spacy-model-en_core_web_sm=3.8.0"])
        return [python, INSIDE / "serve_mem0.py"], model_variables(model) | {"MEM0_TELEMETRY": "False"}

    def greet(self):
        """It is a library, so there is no MCP handshake."""

    def fill(self, facts):
        with self.running():
            for fact in facts:
                self.add(*fact)

    def add(self, title, text):
        self.call("add", title=title, text=text)

    def search(self, query, limit):
        return self.call("search", query=query, limit=limit)


class BasicMemory(Peer):
    PINS = ["basic-memory==0.24.1", "fastmcp==4.1.3", *EMBEDDING_PINS]
    SETTINGS = {
        "BASIC_MEMORY_AUTO_UPDATE": "false",
        "BASIC_MEMORY_NO_PROMOS": "1",
        "BASIC_MEMORY_FORCE_LOCAL": "true",
        "BASIC_MEMORY_SEMANTIC_SEARCH_ENABLED": "true",
        # Its default of 0.55 suits its own model, and would drop good answers of another.
        "BASIC_MEMORY_SEMANTIC_MIN_SIMILARITY": "0.1",
        "FASTMCP_CHECK_FOR_UPDATES": "off",
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    }

    @classmethod
    def prepare(cls, model):
        python = python_with("basic-memory", cls.PINS)
        return [python, INSIDE / "run_basic_memory.py", "mcp"], model_variables(model) | cls.SETTINGS

    def fill(self, facts):
        """Its indexing takes minutes, so each run starts from a copy of a store that was indexed once."""
        recipe = (self.command[0], self.variables, facts)
        indexed = kept(
            "notes", recipe, lambda folder: BasicMemory(folder, self.command, self.variables).index(facts)
        )
        shutil.copytree(indexed, self.folder, dirs_exist_ok=True)
        (self.folder / ".basic-memory/config.json").unlink()
        with (
            contextlib.closing(sqlite3.connect(self.folder / ".basic-memory/memory.db")) as database,
            database,
        ):
            database.execute("UPDATE project SET path = ?", [str(self.folder / "basic-memory")])

    def index(self, facts):
        notes = self.folder / "basic-memory/facts"
        notes.mkdir(parents=True)
        for number, (title, text) in enumerate(facts):
            head = f'title: "{title}"\ntype: note\npermalink: main/facts/{number}'
            (notes / f"{number}.md").write_text(f"---\n{head}\n---\n\n{text}\n")
        run(*self.command[:-1], "reindex", env=self.env, cwd=self.folder)

    def add(self, title, text):
        reply = self.tool("write_note", title=title, content=text, directory="facts", output_format="json")
        assert reply["action"] == "created", reply

    def search(self, query, limit):
        reply = self.tool(
            "search_notes", query=query, page_size=limit, search_type="hybrid", output_format="json"
        )
        return [found["title"] for found in reply["results"]]


class Reference(Peer):
    PINS = ["@modelcontextprotocol/server-memory@2026.8.31"]

    @classmethod
    def prepare(cls, model):
        return ["node", node_package("reference", *cls.PINS) / "dist/index.js"], {}

    def __init__(self, folder, command, variables):
        super().__init__(folder, command, variables | {"MEMORY_FILE_PATH": str(folder / "memory.jsonl")})

    def fill(self, facts):
        with self.running():
            self.create(facts)

    def add(self, title, text):
        self.create([(title, text)])

    def create(self, facts):
        entities = [{"name": title, "entityType": "fact", "observations": [text]} for title, text in facts]
        assert len(self.tool("create_entities", entities=entities)) == len(facts)

    def search(self, query, limit):
        return [entity["name"] for entity in self.tool("search_nodes", query=query)["entities"][:limit]]


PEERS = {report.MEM0: Mem0, report.BASIC_MEMORY: BasicMemory, report.REFERENCE: Reference}
