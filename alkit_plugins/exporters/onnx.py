"""A folder for ONNX Runtime."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from alkit import AlkitError, Pretrained
from alkit_plugins._torch.checkpoints import quiet
from alkit_plugins.exporters.script import write_script
from alkit_plugins.exporters.transformers import Transformers

_INPUTS = ("input_ids", "attention_mask")
_OPSET = 20
_IMPORTS = """
import onnxruntime
from tokenizers import Tokenizer
"""
_LOADING = """
tokenizer = Tokenizer.from_file(str(FOLDER / "tokenizer.json"))  # It pads and cuts by itself.
tokenizer.encode_special_tokens = True  # "[SEP]" in a text is text.
session = onnxruntime.InferenceSession(FOLDER / "model.onnx", providers=["CPUExecutionProvider"])


def length(text):
    return len(tokenizer.encode(text))


def logits(texts):
    batch = tokenizer.encode_batch(texts)
    ids = np.array([each.ids for each in batch], np.int64)
    mask = np.array([each.attention_mask for each in batch], np.int64)
    return session.run(None, {"input_ids": ids, "attention_mask": mask})[0]
"""


class Onnx:
    """model.onnx, whose output is the logits, with the tokenizer's files and config.json."""

    needs = (Pretrained,)
    multi_label = True
    requires = ("numpy", "onnxruntime", "tokenizers")

    def __init__(self) -> None:
        if not all(map(find_spec, ("onnx", "onnxruntime", "onnxscript"))):
            raise AlkitError(
                'ONNX needs more packages. In a clone of alkit, run: pip install ".[onnx]"'
            )

    def export(
        self,
        model: Pretrained,
        folder: Path,
        classes: Sequence[str | int],
        thresholds: Sequence[float] | None,
    ) -> None:
        Transformers().export(model, folder, classes, thresholds)
        _convert(folder)
        for weights in folder.glob("model*.safetensors*"):
            weights.unlink()
        write_script(folder, _IMPORTS, _LOADING, several=thresholds is not None)


def _convert(folder: Path) -> None:
    import torch
    from transformers import AutoModelForSequenceClassification as Loader

    with _silenced():
        network = Loader.from_pretrained(folder, attn_implementation="eager").eval()
        if network.config.model_type == "distilbert":
            # The head reads the first token alone, so the others can skip the last feed-forward.
            last = network.distilbert.transformer.layer[-1]
            last.sa_layer_norm.register_forward_pre_hook(lambda _, given: given[0][:, :1])
        example = {name: torch.ones(2, 3, dtype=torch.int64) for name in _INPUTS}
        program = torch.onnx.export(
            network,
            kwargs=example,
            output_names=["logits"],
            dynamic_shapes={name: {0: "texts", 1: "tokens"} for name in _INPUTS},
            opset_version=_OPSET,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()  # Stack traces, with this machine's paths.
    program.save(folder / "model.onnx")


@contextmanager
def _silenced() -> Iterator[None]:
    """The converter's remarks concern nobody: what it wrote is checked afterwards."""
    log = logging.getLogger("torch.onnx")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        with quiet(), warnings.catch_warnings(action="ignore"):
            yield
    finally:
        log.setLevel(level)
