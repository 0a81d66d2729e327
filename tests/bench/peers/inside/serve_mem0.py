"""mem0 as a library, with its data in the current folder. Answers one JSON request a line."""

import json
import sys

import spacy
from fastembed import SparseTextEmbedding
from mem0 import Memory
from same_model import DIMENSIONS, NAME
from spacy.lang.en import STOP_WORDS

assert spacy.util.is_package("en_core_web_sm"), "spaCy's model is missing, and mem0 would download it."
memory = Memory.from_config(
    {
        "embedder": {"provider": "fastembed", "config": {"model": NAME}},
        "vector_store": {
            "provider": "qdrant",
            "config": {"path": "qdrant", "on_disk": True, "embedding_model_dims": DIMENSIONS},
        },
        # It insists on a language model, which infer=False never calls.
        "llm": {"provider": "openai", "config": {"api_key": "unused"}},
        "history_db_path": "history.db",
    }
)
# mem0 would download this encoder's stop list, and silently drop its keyword ranking if that failed.
memory.vector_store._bm25_encoder = SparseTextEmbedding(
    "Qdrant/bm25", specific_model_path=".", stopwords=STOP_WORDS
)


def add(title, text):
    assert memory.add(text, user_id="bench", metadata={"title": title}, infer=False)["results"]


def search(query, limit):
    results = memory.search(query, top_k=limit, filters={"user_id": "bench"})["results"]
    return [found["metadata"]["title"] for found in results]


for request in map(json.loads, sys.stdin):
    result = {"add": add, "search": search}[request["method"]](**request["params"])
    print(json.dumps({"id": request["id"], "result": result}), flush=True)
