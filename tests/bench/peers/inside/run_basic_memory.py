"""The `basic-memory` command, on the benchmark's model."""

import os

from same_model import DIMENSIONS, NAME

if __name__ == "__main__":
    os.environ["BASIC_MEMORY_SEMANTIC_EMBEDDING_MODEL"] = NAME
    os.environ["BASIC_MEMORY_SEMANTIC_EMBEDDING_DIMENSIONS"] = str(DIMENSIONS)
    from basic_memory.cli.main import app

    app()
