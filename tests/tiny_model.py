"""A real ONNX model and tokenizer, small enough to build in a test. It knows a few synonyms."""

import json

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

TOPICS = [
    "login authenticate password",
    "refund reimburse repay",
    "deploy release ship",
    "cache redis",
    # One word from each text by which the encoder learns how unrelated texts score.
    *["invoice", "glaciers", "restart", "cello", "onions", "plomb"],
]


def build(folder, *, spare_dimensions=0, pooled=False):
    """Each topic is an axis, and an unknown word is zero. `spare_dimensions` makes it another model."""
    axes = {word: axis for axis, topic in enumerate(TOPICS) for word in topic.split()}
    table = np.zeros((len(axes) + 1, len(TOPICS) + spare_dimensions), np.float32)
    table[range(1, len(axes) + 1), list(axes.values())] = 1
    nodes = [helper.make_node("Gather", ["table", "input_ids"], ["tokens"])]
    if pooled:
        nodes.append(helper.make_node("ReduceMean", ["tokens"], ["mean"], axes=[1], keepdims=0))
    graph = helper.make_graph(
        nodes,
        "tiny",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["batch", "length"])],
        [helper.make_tensor_value_info(nodes[-1].output[0], TensorProto.FLOAT, None)],
        [numpy_helper.from_array(table, "table")],
    )
    vocabulary = {word: number for number, word in enumerate(["[UNK]", *axes])}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
    }
    folder.mkdir(parents=True)
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    onnx.save(model, folder / "model.onnx")
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder
