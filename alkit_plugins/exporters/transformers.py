"""A folder for `AutoModelForSequenceClassification`."""

import json
from collections.abc import Sequence
from pathlib import Path

from alkit import Pretrained
from alkit_plugins.exporters.script import write_script

_IMPORTS = """
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer
"""
_LOADING = """
tokenizer = AutoTokenizer.from_pretrained(FOLDER)
network = AutoModelForSequenceClassification.from_pretrained(FOLDER).eval()


def length(text):
    return len(tokenizer.encode(text, truncation=True))


def logits(texts):
    batch = tokenizer(texts, padding=True, truncation=True, return_tensors="pt")
    with torch.no_grad():
        return network(**batch).logits.numpy()
"""


class Transformers:
    """The weights as safetensors, the tokenizer's files, and config.json with the classes."""

    needs = (Pretrained,)
    multi_label = True
    requires = ("torch", "transformers")

    def export(
        self,
        model: Pretrained,
        folder: Path,
        classes: Sequence[str | int],
        thresholds: Sequence[float] | None,
    ) -> None:
        model.save_pretrained(folder)
        config = json.loads((folder / "config.json").read_bytes())
        config["id2label"] = {str(index): str(name) for index, name in enumerate(classes)}
        config["label2id"] = {str(name): index for index, name in enumerate(classes)}
        config["problem_type"] = "single_label_classification"
        if thresholds is not None:
            config |= {"problem_type": "multi_label_classification", "thresholds": [*thresholds]}
        (folder / "config.json").write_text(json.dumps(config, indent=2) + "\n", encoding="utf-8")
        write_script(folder, _IMPORTS, _LOADING, several=thresholds is not None)
