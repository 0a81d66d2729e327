"""Gives FastEmbed the weights that Carryover uses. This folder's files run in a peer's environment."""

import json
import os
from functools import partialmethod
from pathlib import Path

from fastembed import TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType

NAME = "bench/model"
FOLDER = os.environ["BENCH_MODEL_FOLDER"]
DIMENSIONS = json.loads(Path(FOLDER, "config.json").read_bytes())["hidden_size"]

TextEmbedding.add_custom_model(
    NAME, PoolingType.MEAN, True, ModelSource(hf=NAME), DIMENSIONS, os.environ["BENCH_MODEL_WEIGHTS"]
)
# Neither peer has a setting for a model's folder.
TextEmbedding.__init__ = partialmethod(TextEmbedding.__init__, specific_model_path=FOLDER)
