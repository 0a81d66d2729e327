"""A sentence model in ONNX form, from a folder or the Hugging Face Hub."""

import hashlib
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

from memory.core.search.meaning.vectors import Vector

# The first of these files that exists is used. Quantized weights are a quarter of the size, and faster.
WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
TOKENIZER = "tokenizer.json"
MOST_TOKENS = 256
TITLE_WEIGHT = 0.2
# Two texts count as related from this point on a scale from unrelated (0) to identical (1).
RELATED = 0.3
# From this point on that scale, two notes may be wordings of one lesson.
REWORDED = 0.5
# Raise it when `of_text` changes, so that stored vectors are made again.
_RECIPE = b"1"
_UNRELATED = (
    "The invoice is due on Friday.",
    "Glaciers carve deep valleys.",
    "Restart the web server.",
    "She plays the cello.",
    "Simmer the onions in butter.",
    "xq vrrk plomb",
)


class Encoder:
    def __init__(self, name: str) -> None:
        tokenizer, weights = _files(name)
        self._tokenizer = Tokenizer.from_file(tokenizer).compile()
        options = onnxruntime.SessionOptions()
        # Requests already run side by side, and spare threads would spin between them.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        # The id is a hash of the files, so stored vectors survive a rename but not a change of the model.
        self.id = hashlib.sha256(_RECIPE + _digest(tokenizer) + _digest(weights)).hexdigest()[:16]
        # Try the longest input now, so that a model which cannot handle it fails while loading.
        self.of_query("a " * MOST_TOKENS)
        # Measure how similar this model finds unrelated texts, because that differs between models.
        samples = np.array([self.of_query(text) for text in _UNRELATED])
        unrelated = float((samples @ samples.T)[np.triu_indices(len(samples), 1)].mean())
        self.least_similarity = unrelated + RELATED * (1 - unrelated)
        self.reworded_similarity = unrelated + REWORDED * (1 - unrelated)
        self.dimensions = int(samples.shape[1])

    def of_query(self, text: str) -> Vector:
        """The mean of the tokens' vectors, at length 1.

        Texts are not batched, because in a quantized model each would then affect the others' vectors.
        """
        ids = np.array([self._tokenizer.encode(text, padding=None, truncation=Truncation(MOST_TOKENS)).ids])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        [tokens] = self._session.run(None, {name: inputs[name].astype(np.int64) for name in self._inputs})[0]
        if tokens.ndim != 2:
            raise ValueError("The model's first output must be a vector for each token.")
        return _unit(tokens.sum(axis=0))

    def of_text(self, title: str, text: str) -> bytes:
        """The vector to store. The title is encoded separately, so a vague one cannot outweigh the text."""
        vector = _unit(self.of_query(text) + TITLE_WEIGHT * self.of_query(title))
        return vector.astype("<f2").tobytes()


def _unit(vector: Vector) -> Vector:
    return (vector / (np.linalg.norm(vector) or 1)).astype(np.float32)


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _files(name: str) -> tuple[Path, Path]:
    folder = Path(name).expanduser()
    if folder.is_dir():
        return _files_in(folder)
    if folder.is_absolute() or name.startswith((".", "~")):
        raise FileNotFoundError(f"There is no folder {name}.")
    return _files_from_hub(name)


def _files_in(folder: Path) -> tuple[Path, Path]:
    weights = next((folder / path for path in WEIGHTS if (folder / path).is_file()), None)
    if weights is None or not (folder / TOKENIZER).is_file():
        raise FileNotFoundError(f"A model needs {TOKENIZER} and one of: {', '.join(WEIGHTS)}.")
    return folder / TOKENIZER, weights


def _files_from_hub(name: str) -> tuple[Path, Path]:
    """Prefer the downloaded copy, so that a model loads offline and is never updated unexpectedly."""
    import huggingface_hub as hub

    try:
        return _files_in(Path(hub.hf_hub_download(name, TOKENIZER, local_files_only=True)).parent)
    except FileNotFoundError:
        offered = hub.list_repo_files(name)
        wanted = [TOKENIZER, *[path for path in WEIGHTS if path in offered][:1]]
        return _files_in(Path(hub.snapshot_download(name, allow_patterns=wanted)))
