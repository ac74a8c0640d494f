"""What an exporter must do. By default it meets a tiny network that is made here."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from alkit._contracts.capabilities import Label, Pretrained, lacking
from alkit._contracts.kinds import GivenModel
from alkit._contracts.task import ANY_OF, ONE_OF, Task
from alkit._learning.classifier import Classifier
from alkit._learning.export import export
from alkit._learning.given_model import resolve_model
from alkit._plugins.needs import in_words, needs_of
from alkit.testing._given_model import registered_with
from alkit.testing._pickles import holds_pickle
from alkit.testing._subject import NotApplicable, Subject
from alkit.testing._texts import TEXTS

# Out of order, and hard to quote.
_CLASSES: list[Label] = ['the "keys"', "खाना", "a\\b, c"]


def runs_without_alkit(subject: Subject) -> None:
    _export(subject, ONE_OF, [_CLASSES[at % 3] for at in range(len(TEXTS))])


def several_labels(subject: Subject) -> None:
    if not getattr(subject.unused, "multi_label", False):
        raise NotApplicable("it does not have multi_label = True")
    _export(subject, ANY_OF, [_CLASSES[at % 3 :][: at % 4] for at in range(len(TEXTS))])


CHECKS = (runs_without_alkit, several_labels)


def _export(subject: Subject, task: Task, labels: list[Any]) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name, "exported")
        model = subject.given_model or _default_model(subject, task, Path(name, "encoder"))
        with subject.facing(f"on a {task.name} classifier"):
            classifier = Classifier(model=model, classes=_CLASSES, task=task.name)
            export(classifier.fit(TEXTS, labels), folder, subject.fresh())
        if pickles := [p.name for p in folder.rglob("*") if p.is_file() and holds_pickle(p)]:
            raise subject.fault(f"wrote a pickle, {pickles[0]}", "Write JSON, npz or safetensors.")


def _default_model(subject: Subject, task: Task, folder: Path) -> GivenModel:
    needs = needs_of("exporter", subject.unused)
    if own := subject.own_needs():
        if model := registered_with(task, needs):
            return model
        raise NotApplicable(f"no registered {task.name} model has {in_words(own)}: use --model")
    tiny = _tiny_model(folder)
    if set(needs) != {Pretrained} and (missing := lacking(resolve_model(tiny, task), needs)):
        raise subject.fault(
            f"needs {in_words(missing)}, which the checks' own model cannot give",
            "Give a model that has it, with --model or model=.",
        )
    return tiny


def _tiny_model(folder: Path) -> str:
    import torch
    from safetensors.torch import save_file
    from transformers import BertConfig, BertModel, BertTokenizer

    words = sorted(set(re.findall(r"\w+|\S", " ".join(TEXTS).lower())))
    tokens = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]", *words]
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(tokens), num_hidden_layers=2, initializer_range=0.3, **sizes)
    torch.manual_seed(0)
    config.save_pretrained(folder)
    save_file(BertModel(config).state_dict(), folder / "model.safetensors")
    BertTokenizer(vocab={token: at for at, token in enumerate(tokens)}).save_pretrained(folder)
    return f"fusion(encoder={str(folder)!r})"
